import { checkOptionKeys } from '../../../bindings/check-options.js';
import { RetickError } from '../../../bindings/errors.js';
import { PropertyCodecs } from '../../simulation/inputs/properties.js';
import type { Stream } from '../../simulation/emitter.js';
import type { HashRow } from '../../simulation/hashing/hash-channel.js';
import { DivergenceSignal } from '../../simulation/hashing/divergence-signal.js';
import type { ECSRunner } from '../../simulation/runner/runner.js';
import {
  checkPlayerOptions,
  type GameBuild,
  type LocalPlayer,
  type LocalPlayerOptions,
  type MatchStart,
} from '../../simulation/runner/input-provider.js';
import { CatchUp, type CatchUpOptions } from './log/catch-up.js';
import { LogPlayer, type PlayerParts } from './log/log-player.js';
import { StateReporter } from './log/state-reporter.js';
import { OnlineProvider } from './online-provider.js';
import type { RelayConnection } from './relay-connection.js';
import { InputDelayController, type InputDelayOptions } from './timing/input-delay-controller.js';
import { type Pace, PaceKeeper } from './timing/pace-keeper.js';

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
  /** What a tick has cost on this machine lately. */
  readonly tickMs: number;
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
export class RelayInputProvider extends OnlineProvider {
  /** The relay has finished a desync report. Gives the first tick that differed. */
  readonly onDesyncReport: Stream<number>;
  readonly onPaceChange: Stream<Pace>;
  /** The hash table: the newest reported ticks, with the relay's verdicts. */
  readonly hashes: { readonly rows: readonly HashRow[] } = this.hashChannel;
  /** @internal */
  readonly parts: PlayerParts;

  private readonly desyncEvidence: boolean;
  private player?: LogPlayer;

  constructor(connection: RelayConnection, options: RelayInputProviderOptions = {}) {
    super(connection);
    checkOptionKeys('A RelayInputProvider', options, PROVIDER_KEYS);
    const { inputDelay, catchUp, desyncEvidence = true } = options;
    const { client } = this;
    const { clock } = connection.session.context;
    this.parts = {
      client,
      reporter: new StateReporter(client, this.hashChannel),
      delay: inputDelay instanceof InputDelayController ? inputDelay : new InputDelayController(inputDelay),
      catchUp: new CatchUp(clock, catchUp),
      pace: new PaceKeeper(clock),
    };
    this.desyncEvidence = desyncEvidence;
    this.onDesyncReport = this.parts.reporter.witness.onReport;
    this.onPaceChange = this.parts.pace.onChange;
  }

  /** Ticks between reading an input and the tick it applies on. */
  get inputDelay(): number {
    return this.parts.delay.delayTicks;
  }

  /** True while the client runs ticks that it missed, and reads no input. */
  get catchingUp(): boolean {
    return this.player?.catchingUp ?? false;
  }

  /** Whether this machine is fast enough for the game. */
  get pace(): Pace {
    return this.parts.pace.pace;
  }

  get stats(): ProviderStats {
    const { leadTicks = 0, behindTicks = 0, reloads = 0, repairs = 0, reruns = 0 } = this.player ?? {};
    const { movedCount: movedInputs, refusedCount: refusedInputs } = this.client.inputs;
    const { tickMs } = this.parts.pace;
    return { leadTicks, behindTicks, tickMs, movedInputs, refusedInputs, reloads, repairs, reruns };
  }

  /** The room's newest desync report, as a file for `retick explain`, if it has one. */
  fetchDesyncReport(): Promise<Uint8Array | undefined> {
    return this.parts.reporter.witness.fetchReport();
  }

  /** Asks the relay to seat a further player, who shares this connection and runner. */
  override addPlayer(options: LocalPlayerOptions = {}): LocalPlayer {
    if (!this.player)
      throw new RetickError('BadDependency', 'Players can be added once the runner has been created.');
    if (this.playerSlot < 0) return super.addPlayer();
    checkPlayerOptions(options);
    const { simulation } = this;
    const { ticket, properties: values } = options;
    const properties =
      values === undefined
        ? undefined
        : new PropertyCodecs(simulation.codec.schema).require('player').patchOf(values);
    return this.client.guests.add({ ticket, properties }, simulation.createOutbox());
  }

  override async open(build: GameBuild): Promise<MatchStart> {
    const { seed, fps, maxPlayers } = await this.join(build);
    return { config: { seed, fps, maxPlayers }, roomData: this.client.roomData };
  }

  /** @internal */
  protected prepare(runner: ECSRunner): void {
    const { reporter } = this.parts;
    this.hashChannel.signal = runner.get(DivergenceSignal);
    if (this.desyncEvidence) reporter.witness.watch(runner);
    reporter.watch(runner);
    if (this.connection.error?.reason === 'ConfigMismatch') throw this.connection.error;
    this.player = new LogPlayer(runner, this.parts);
  }

  /** @internal */
  protected play(elapsedMs: number, maxTicks: number): void {
    this.player?.runFrame(elapsedMs, maxTicks);
  }
}
