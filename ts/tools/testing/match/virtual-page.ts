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
  computeStateHash,
  type DeterminismError,
  DivergenceSignal,
  ECSRunner,
  type GameBuild,
  type GameModule,
  Input,
  type InputClass,
  type SystemFailure,
} from '../../../index.js';
import type { Welcome } from '../../../network/protocol/index.js';
import type { Stint } from '../checks/input-audit.js';
import { InputTap } from '../checks/input-tap.js';
import { replicaBuildOf } from '../checks/replica-audit.js';
import { SignalAudit } from '../checks/signal-audit.js';
import { TickRecord } from '../checks/tick-record.js';
import type { PageClock } from '../network/page-clock.js';
import type { SeededRandom } from '../network/seeded-random.js';
import type { VirtualLink } from '../network/virtual-link.js';
import type { JoinOptions } from './match-options.js';
import { rollInputs, rollValues } from './random-inputs.js';
import type { Slip } from './slip.js';
import { VirtualGuest } from './virtual-guest.js';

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
  readonly tap: InputTap;
  readonly guests: VirtualGuest[] = [];
  record?: TickRecord;
  readonly slips: Slip[] = [];
  readonly failures: SystemFailure[] = [];
  readonly warnings: DeterminismError[] = [];
  /** Whether a replica that had given up its predictions was not left with just what the referee had sent. */
  keptPrediction = false;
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
  private lastFrameMs = 0;

  constructor(readonly parts: PageParts) {
    const { stage, options, clock, link, resume, random } = parts;
    const { spectator, replica, inputDelay, catchUp, desyncEvidence } = options;
    const game = options.game ?? stage.game;
    this.game = replica ? replicaBuildOf(game) : game;
    this.tap = new InputTap(parts.name, this.game.schema, stage, replica);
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
    if (this.replica) this.replica.checksReads = true;
    this.provider = this.lockstep ?? (this.replica as ReplicaInputProvider);
    this.provider.onInputRefused.subscribe(({ type, reason, slot }) => {
      if (reason !== 'TooMany') return void this.refusals.push(reason);
      const tap = slot === undefined ? this.tap : this.guests.find(({ player }) => player.slot === slot)?.tap;
      tap?.stint?.refuse(type);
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
    for (const guest of this.guests) guest.retry();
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
    if (this.runner?.Simulation.prediction) this.endPrediction(this.runner);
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
      drainInputs: (tick, addRPC) => stage.calm || this.playAll(tick, addRPC),
      onError: (failure) => this.failures.push(failure),
      onWarning: (warning) => this.warnings.push(warning),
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
    simulation.drainInputs = this.tap.around(simulation.drainInputs.bind(simulation), () => this.welcome);
    const { playersPerPage = 1, spectator } = this.parts.options;
    while (this.lockstep && !spectator && this.guests.length + 1 < playersPerPage)
      this.addGuest(this.lockstep);
    this.parts.options.onRunner?.(runner);
    this.lastFrameMs = this.parts.clock.now();
    runner.start();
  }

  /** A frame with no connection takes back all that is predicted. */
  private endPrediction(runner: ECSRunner): void {
    const { Simulation: simulation } = runner;
    runner.step(0);
    this.keptPrediction = computeStateHash(simulation.mem.buffer) !== simulation.hashAt(simulation.tick);
  }

  private spendTick(): void {
    const { machine, clock, link } = this.parts;
    if (machine.tickMs > 0) link.occupyUntil(clock.spend(machine.tickMs));
  }

  private playAll(tick: number, addRPC: AddRPC): void {
    this.play(tick, addRPC, this.provider.playerSlot);
    for (const { player } of this.guests) if (player.slot >= 0) this.play(tick, player.addRPC, player.slot);
  }

  private play(tick: number, addRPC: AddRPC, slot: number): void {
    const { options, random, index } = this.parts;
    const runner = this.runner as ECSRunner;
    if (options.inputs) {
      options.inputs(tick, addRPC, { index, slot, runner, random: random.float });
    } else {
      rollInputs(this.game.schema, runner.config.fps, random, ({ name }, data) =>
        addRPC(this.inputClasses.get(name) as InputClass, data),
      );
    }
  }

  private addGuest(provider: RelayInputProvider): void {
    const { name, stage, clock } = this.parts;
    const tap = new InputTap(`${name}, player ${this.guests.length + 2}`, this.game.schema, stage);
    this.guests.push(new VirtualGuest(provider, clock, tap));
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
