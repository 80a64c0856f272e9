import type { RefereedGame } from '../../../../relay-server/referee/thread/match.js';
import {
  ConnectionError,
  RelayConnection,
  RelayInputProvider,
  ReplicaInputProvider,
  type ResumeStore,
} from '../../../network/client/index.js';
import {
  type AddRPC,
  DivergenceSignal,
  ECSRunner,
  type GameBuild,
  type GameModule,
  Input,
  type InputClass,
  type Simulation,
  type SystemFailure,
} from '../../../index.js';
import { toHex, type Welcome } from '../../../network/protocol/index.js';
import { Stint } from '../checks/input-audit.js';
import { replicaBuildOf } from '../checks/replica-audit.js';
import { SignalAudit } from '../checks/signal-audit.js';
import { TickRecord } from '../checks/tick-record.js';
import type { PageClock } from '../network/page-clock.js';
import type { SeededRandom } from '../network/seeded-random.js';
import type { VirtualLink } from '../network/virtual-link.js';
import type { JoinOptions } from './match-options.js';
import { rollInputs, rollValues } from './random-inputs.js';
import type { Slip } from './slip.js';

/** What a page shares with the others of its match. */
export interface Stage {
  readonly game: RefereedGame;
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
  readonly machine: { readonly tickMs: number };
  readonly resume: ResumeStore;
  readonly random: SeededRandom;
}

const ROOM_CODE = 'simulated';
/** More than the links in the chain of promises from a message to the end of a provider's `open`. */
const PROMISE_TURNS = 8;

/** One load of the game's page: a real connection, provider and runner, and a record of what they did. */
export class VirtualPage {
  readonly connection: RelayConnection;
  readonly provider: RelayInputProvider | ReplicaInputProvider;
  /** One of these two is the provider. */
  readonly lockstep?: RelayInputProvider;
  readonly replica?: ReplicaInputProvider;
  runner?: ECSRunner;
  signals?: SignalAudit;
  stint?: Stint;
  record?: TickRecord;
  readonly slips: Slip[] = [];
  readonly failures: SystemFailure[] = [];
  /** Each divergence that the page was told of. */
  readonly alarms: { readonly tick: number; readonly slot: number }[] = [];
  readonly refusals: string[] = [];
  readonly totals = {
    frames: 0,
    rollbackFrames: 0,
    rollbacks: 0,
    resimulatedTicks: 0,
    longestFrameMs: 0,
    excessInputs: 0,
  };

  private readonly game: GameModule;
  private readonly inputClasses: Map<string, InputClass<object>>;
  private readonly held = new Map<number, string>();
  private lastFrameMs = 0;

  constructor(readonly parts: PageParts) {
    const { stage, options, clock, link, resume, random } = parts;
    const { spectator, replica, inputDelay, catchUp, desyncEvidence } = options;
    const game = options.game ?? stage.game;
    this.game = replica ? replicaBuildOf(game) : game;
    this.inputClasses = new Map(this.game.schema.inputs.map(({ name }) => [name, inputClassNamed(name)]));
    const roll = (owner: string): object | undefined => {
      const input = game.schema.inputs.find(({ properties }) => properties === owner);
      return input && rollValues(input, random);
    };
    this.connection = new RelayConnection({
      serverUrl: 'ws://relay.invalid',
      room: ROOM_CODE,
      roomData: options.roomData,
      spectator,
      resume,
      properties: options.properties ?? roll('player'),
      roomProperties: options.roomProperties ?? roll('room'),
      clock,
      transport: link,
      random: random.float,
      connectTimeoutMs: Infinity,
    });
    if (replica)
      this.replica = new ReplicaInputProvider(this.connection, { codecs: stage.game.referee?.codecs });
    else this.lockstep = new RelayInputProvider(this.connection, { inputDelay, catchUp, desyncEvidence });
    this.provider = this.lockstep ?? (this.replica as ReplicaInputProvider);
    this.provider.onInputRefused.subscribe(({ type, reason }) => {
      if (reason !== 'TooMany') return void this.refusals.push(reason);
      this.stint?.refuse(type);
      this.totals.excessInputs++;
    });
    this.lockstep?.parts.reporter.witness.onGathering.subscribe((work) => stage.waitFor(work));
    this.load();
  }

  get awaitsRepair(): boolean {
    return this.slips.some(({ inEffect }) => inEffect);
  }

  private get welcome(): Welcome {
    return this.provider.client.welcome as Welcome;
  }

  frame(): void {
    const { runner, totals } = this;
    if (!runner) return;
    const nowMs = this.parts.clock.now();
    runner.update(nowMs - this.lastFrameMs);
    this.lastFrameMs = nowMs;
    const { rollbacks, resimulatedTicks } = runner.Simulation.stats;
    totals.frames++;
    totals.longestFrameMs = Math.max(totals.longestFrameMs, this.parts.clock.busyMs);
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
    const { provider } = this;
    const open = provider.open.bind(provider);
    // Virtual time stops only for work that it knows of, so a join must be seen as soon as its last message is.
    const listening = provider.client.onMessageSeen.subscribe(() => stage.waitFor(letPromisesRun()));
    provider.open = async (build: GameBuild) => {
      const start = await open(build);
      listening.unsubscribe();
      stage.waitFor(created);
      return start;
    };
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
  }

  private start(runner: ECSRunner): void {
    const simulation = runner.Simulation;
    this.runner = runner;
    this.signals = new SignalAudit(runner);
    this.record = new TickRecord(simulation, () => this.welcome);
    simulation.observe({ beforeTick: () => this.spendTick() });
    runner
      .get(DivergenceSignal)
      .Verified.subscribe(({ tick, data }) => this.alarms.push({ tick, slot: data.slot }));
    this.tapInputs(simulation);
    this.parts.options.onRunner?.(runner);
    this.lastFrameMs = this.parts.clock.now();
    runner.start();
  }

  private spendTick(): void {
    const { machine, clock, link } = this.parts;
    if (machine.tickMs > 0) link.occupyUntil(clock.spend(machine.tickMs));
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
    const { welcome } = this;
    if (this.stint?.welcome.playerId !== welcome.playerId) {
      this.stint = new Stint(this.parts.name, welcome);
      this.parts.stage.stints.push(this.stint);
    }
    return this.stint;
  }
}

async function letPromisesRun(): Promise<void> {
  for (let turn = 0; turn < PROMISE_TURNS; turn++) await Promise.resolve();
}

/** The kit knows a game by its schema alone, and the engine knows an input's class by its name. */
function inputClassNamed(name: string): InputClass<object> {
  return class extends Input<object> {
    static readonly schemaName = name;
  };
}
