import { checkOptionKeys } from '../core/check-options.js';
import type { Stream } from '../core/events/emitter.js';
import { HashChannel, type HashRow } from '../core/hashing/hash-channel.js';
import {
  AbstractInputProvider,
  DivergenceSignal,
  type ECSRunner,
  type GameBuild,
  type MatchStart,
  type Simulation,
} from '../core/index.js';
import { DesyncWitness } from './desync-witness.js';
import { noticeToFrame } from './frame-notice.js';
import { CatchUp, type CatchUpOptions } from './match/catch-up.js';
import { MatchClient, type RefusedInput } from './match/match-client.js';
import { MatchDriver } from './match/match-driver.js';
import type { RelayConnection } from './relay-connection.js';
import { InputDelayController, type InputDelayOptions } from './timing/input-delay-controller.js';

export interface RelayInputProviderOptions {
  /** A number of ticks fixes the delay. By default it adapts to the link, from 1 to 4 ticks. */
  readonly inputDelay?: number | InputDelayOptions | InputDelayController;
  readonly catchUp?: CatchUpOptions;
  /** With false, the client remembers no past ticks, and the relay can make no desync report with it. */
  readonly desyncEvidence?: boolean;
}

export const PROVIDER_KEYS = { inputDelay: true, catchUp: true, desyncEvidence: true };

export interface ProviderStats {
  /** How far ahead of the relay's clock the client aims to run. */
  readonly leadTicks: number;
  /** Ticks that were due in the last frame and have not run. */
  readonly behindTicks: number;
  /** Inputs that the relay put on a later tick than they asked for. */
  readonly movedInputs: number;
  readonly refusedInputs: number;
  /** Checkpoints loaded since the join to skip ticks, and to replace a wrong state. */
  readonly reloads: number;
  readonly repairs: number;
  /** Times that it ran the log again from the last agreed state, to settle a tie. */
  readonly reruns: number;
}

/** Runs a game online: predicts ahead of the relay, and rolls back when its log says otherwise. */
export class RelayInputProvider extends AbstractInputProvider {
  readonly onInputRefused: Stream<RefusedInput>;
  /** The relay has finished a desync report. Gives the first tick that differed. */
  readonly onDesyncReport: Stream<number>;
  /** The hash table: the newest reported ticks, with the relay's verdicts. */
  readonly hashes: { readonly rows: readonly HashRow[] } = HashChannel.of(this);
  /** @internal */
  readonly client: MatchClient;

  private readonly delay: InputDelayController;
  private readonly catchUp: CatchUp;
  /** @internal */
  readonly witness = new DesyncWitness((message) => this.client.send(message));
  private readonly desyncEvidence: boolean;
  private driver?: MatchDriver;
  private refusedInputs = 0;
  private lastFrameMs = Infinity;

  constructor(
    readonly connection: RelayConnection,
    options: RelayInputProviderOptions = {},
  ) {
    super();
    checkOptionKeys('A RelayInputProvider', options, PROVIDER_KEYS);
    const { inputDelay, catchUp, desyncEvidence = true } = options;
    this.delay =
      inputDelay instanceof InputDelayController ? inputDelay : new InputDelayController(inputDelay);
    this.catchUp = new CatchUp(connection.session.context.clock, catchUp);
    this.client = new MatchClient(connection.session, HashChannel.of(this));
    this.onInputRefused = this.client.onRefused;
    this.onInputRefused.subscribe(() => this.refusedInputs++);
    this.desyncEvidence = desyncEvidence;
    this.onDesyncReport = this.witness.onReport;
    this.client.onMessageSeen.subscribe((message) => this.witness.onMessage(message));
    this.client.onLinkLost.subscribe(() => this.witness.onInterrupted());
  }

  get playerSlot(): number {
    return this.client.slot;
  }

  /** Ticks between reading an input and the tick it applies on. */
  get inputDelay(): number {
    return this.delay.delayTicks;
  }

  /** True while the client runs ticks that it missed, and reads no input. */
  get catchingUp(): boolean {
    return this.driver?.catchingUp ?? false;
  }

  get stats(): ProviderStats {
    const { behindTicks = 0, reloads = 0, repairs = 0, reruns = 0 } = this.driver ?? {};
    const { refusedInputs, delay, client } = this;
    const movedInputs = client.follower.own.movedCount;
    return { leadTicks: delay.leadTicks, behindTicks, movedInputs, refusedInputs, reloads, repairs, reruns };
  }

  /** The room's newest desync report, as a file for `retick explain`, if it has one. */
  fetchDesyncReport(): Promise<Uint8Array | undefined> {
    return this.witness.fetchReport();
  }

  override async open({ schema, config, rulesId, hasSetup }: GameBuild): Promise<MatchStart> {
    const { gameVersion, maxEntities, shards } = config;
    this.client.follower.inputs = schema.inputs;
    const build = { schemaHash: schema.hash, gameVersion, rulesId, maxEntities, shards };
    this.connection.session.open(build, this.client, { hasSetup });
    const { seed, fps, maxPlayers } = await this.client.joined;
    return { config: { seed, fps, maxPlayers } };
  }

  override attach(simulation: Simulation, runner: ECSRunner): void {
    super.attach(simulation, runner);
    const { client, delay, catchUp } = this;
    client.onSetUp(runner.firstTick as number);
    if (this.connection.error?.reason === 'ConfigMismatch') throw this.connection.error;
    HashChannel.of(this).signal = runner.get(DivergenceSignal);
    if (this.desyncEvidence) this.witness.watch(runner);
    simulation.onVerified.subscribe((tick) => client.onVerified(simulation, tick));
    simulation.onError.subscribe(({ tick, system, error }) => {
      client.report({ type: 'Failure', tick, system, message: String(error) });
    });
    this.driver = new MatchDriver(runner, {
      client,
      delay,
      catchUp,
      roomClock: this.connection.session.roomClock,
    });
    noticeToFrame(runner);
  }

  update(elapsedMs: number): void {
    this.runFrame(elapsedMs, Infinity);
  }

  /** Runs up to `ticks` of the ticks that the relay's clock has made due. */
  step(ticks: number): void {
    this.runFrame(Math.max(0, this.connection.session.context.clock.now() - this.lastFrameMs), ticks);
  }

  override close(): void {
    // A provider that was refused a connection in use must not end it for the runner that has it.
    if (this.connection.session.isReadBy(this.client)) this.connection.close();
    super.close();
  }

  private runFrame(elapsedMs: number, maxTicks: number): void {
    const { session } = this.connection;
    if (this.lastFrameMs === Infinity && session.options.autoReady !== false) session.setReady(true);
    this.lastFrameMs = session.context.clock.now();
    this.driver?.runFrame(elapsedMs, maxTicks);
  }
}
