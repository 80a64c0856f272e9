import {
  ConnectionError,
  RelayConnection,
  RelayInputProvider,
  type ResumeStore,
} from '../../client/index.js';
import {
  type AddRPC,
  DivergenceSignal,
  ECSRunner,
  type GameModule,
  Input,
  type InputClass,
  type Simulation,
  type SystemFailure,
} from '../../core/index.js';
import { toHex } from '../../protocol/index.js';
import { Stint } from '../checks/input-audit.js';
import { SignalAudit } from '../checks/signal-audit.js';
import type { PageClock } from '../network/page-clock.js';
import type { SeededRandom } from '../network/seeded-random.js';
import type { VirtualLink } from '../network/virtual-link.js';
import type { JoinOptions } from './match-options.js';
import { rollInputs } from './random-inputs.js';

/** What a page shares with the others of its match. */
export interface Stage {
  readonly game: GameModule;
  readonly stints: Stint[];
  /** Set once play is over: players keep holding what they hold, and press nothing new. */
  calm: boolean;
  /** Stops virtual time until real work, such as instantiating a module, is done. */
  waitFor(work: Promise<unknown>): void;
}

export interface PageParts {
  readonly name: string;
  readonly index: number;
  readonly stage: Stage;
  readonly options: JoinOptions;
  readonly clock: PageClock;
  readonly link: VirtualLink;
  readonly resume: ResumeStore;
  readonly random: SeededRandom;
}

const ROOM_CODE = 'simulated';

/** One load of the game's page: a real connection, provider and runner, and a record of what they did. */
export class VirtualPage {
  readonly connection: RelayConnection;
  readonly provider: RelayInputProvider;
  runner?: ECSRunner;
  signals?: SignalAudit;
  stint?: Stint;
  /** Each tick in the order it was verified, and its hash. A repair makes ticks appear again. */
  readonly verifiedTicks: number[] = [];
  readonly verifiedHashes: string[] = [];
  readonly failures: SystemFailure[] = [];
  /** Each divergence that the page was told of. */
  readonly alarms: { readonly tick: number; readonly slot: number }[] = [];
  readonly refusals: string[] = [];
  readonly totals = { frames: 0, rollbackFrames: 0, rollbacks: 0, resimulatedTicks: 0 };

  private readonly game: GameModule;
  private readonly inputClasses: Map<string, InputClass<object>>;
  private readonly held = new Map<number, string>();
  private lastFrameMs = 0;

  constructor(readonly parts: PageParts) {
    const { stage, options, clock, link, resume, random } = parts;
    const { spectator, inputDelay, catchUp, desyncEvidence } = options;
    this.game = options.game ?? stage.game;
    this.inputClasses = new Map(this.game.schema.inputs.map(({ name }) => [name, inputClassNamed(name)]));
    this.connection = new RelayConnection({
      serverUrl: 'ws://relay.invalid',
      room: ROOM_CODE,
      spectator,
      resume,
      clock,
      transport: link,
      random: random.float,
      connectTimeoutMs: Infinity,
    });
    this.provider = new RelayInputProvider(this.connection, { inputDelay, catchUp, desyncEvidence });
    this.provider.onInputRefused.subscribe(({ reason }) => this.refusals.push(reason));
    this.provider.witness.onGathering.subscribe((work) => stage.waitFor(work));
    this.load();
  }

  frame(): void {
    const { runner, totals } = this;
    if (!runner) return;
    const nowMs = this.parts.clock.now();
    runner.update(nowMs - this.lastFrameMs);
    this.lastFrameMs = nowMs;
    const { rollbacks, resimulatedTicks } = runner.Simulation.stats;
    totals.frames++;
    if (rollbacks > totals.rollbacks) totals.rollbackFrames++;
    totals.rollbacks = rollbacks;
    totals.resimulatedTicks = resimulatedTicks;
  }

  /** Ends the page. Unless `leaves`, the relay sees only a socket that closes. */
  close(leaves: boolean): void {
    if (this.parts.clock.closed) return;
    if (leaves) this.connection.close();
    this.parts.link.closePage();
    this.parts.clock.closed = true;
    this.connection.close();
    this.signals?.checkOpen();
    this.runner?.dispose();
    this.runner = undefined;
  }

  /** Creating a runner waits on real work, then on the virtual relay, then on real work again. */
  private load(): void {
    const { stage } = this.parts;
    const created = ECSRunner.create({
      ...this.game,
      inputProvider: this.provider,
      drainInputs: (tick, addRPC) => stage.calm || this.play(tick, addRPC),
      onError: (failure) => this.failures.push(failure),
    }).then(
      (runner) => this.start(runner),
      (error: unknown) => {
        if (!(error instanceof ConnectionError)) throw error;
      },
    );
    const dialled = new Promise((resolve) => this.connection.onStateChange.subscribe(resolve));
    stage.waitFor(Promise.race([dialled, created]));
    const subscription = this.provider.client.onMessageSeen.subscribe(() => {
      if (!this.provider.client.follower.welcome) return;
      subscription.unsubscribe();
      stage.waitFor(created);
    });
  }

  private start(runner: ECSRunner): void {
    const simulation = runner.Simulation;
    this.runner = runner;
    this.signals = new SignalAudit(runner);
    simulation.onVerified.subscribe((tick) => {
      this.verifiedTicks.push(tick);
      this.verifiedHashes.push(simulation.hashAt(tick));
    });
    runner
      .get(DivergenceSignal)
      .Verified.subscribe(({ tick, data }) => this.alarms.push({ tick, slot: data.slot }));
    this.tapInputs(simulation);
    this.parts.options.onRunner?.(runner);
    this.lastFrameMs = this.parts.clock.now();
    runner.start();
  }

  private play(tick: number, addRPC: AddRPC): void {
    const { options, random, index } = this.parts;
    const runner = this.runner as ECSRunner;
    if (options.inputs) {
      options.inputs(tick, addRPC, { index, slot: this.provider.playerSlot, runner, random: random.float });
    } else {
      rollInputs(this.game.schema, runner.config.fps, random, ({ name }, data) =>
        addRPC(this.inputClasses.get(name) as InputClass, data),
      );
    }
  }

  /** Stands between the game and the provider, to note every input before any netcode has touched it. */
  private tapInputs(simulation: Simulation): void {
    const drain = simulation.drainInputs.bind(simulation);
    simulation.drainInputs = (tick, sink) => {
      const stint = this.currentStint();
      drain(tick, (type, payload) => {
        if (this.parts.stage.calm) return;
        if (this.game.schema.inputs[type].held) this.held.set(type, toHex(payload));
        else stint.tap(type, toHex(payload));
        sink(type, payload);
      });
      // What a player holds carries over to a new seat, so it is noted on every tick.
      for (const [type, payloadHex] of this.held) stint.hold(type, payloadHex);
    };
  }

  private currentStint(): Stint {
    const welcome = this.provider.client.follower.welcome as Stint['welcome'];
    if (this.stint?.welcome.playerId !== welcome.playerId) {
      this.stint = new Stint(this.parts.name, welcome);
      this.parts.stage.stints.push(this.stint);
    }
    return this.stint;
  }
}

/** The kit knows a game by its schema alone, and the engine knows an input's class by its name. */
function inputClassNamed(name: string): InputClass<object> {
  return class extends Input<object> {
    static readonly schemaName = name;
  };
}
