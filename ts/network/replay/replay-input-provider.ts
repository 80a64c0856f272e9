import { checkOptionKeys } from '../../../bindings/check-options.js';
import { RetickError } from '../../../bindings/errors.js';
import { Emitter, type Stream } from '../../simulation/emitter.js';
import type { PropertyPayloads } from '../../simulation/inputs/properties.js';
import {
  AbstractInputProvider,
  type GameBuild,
  type MatchStart,
} from '../../simulation/runner/input-provider.js';
import { TickClock } from '../../simulation/runner/tick-clock.js';
import type { ECSRunner } from '../../simulation/runner/runner.js';
import type { Simulation } from '../../simulation/rollback/simulation.js';
import { playTick } from '../log/play.js';
import { GrownSchema } from './grown-schema.js';
import { expectSameGame } from './playback.js';
import { Replay } from './replay.js';
import { notedProperties } from './room-notes.js';
import { expectSameData, unpackRoomData } from './stored-data.js';
import { expectLoadedTick, type StoredState } from './stored-state.js';

const MAX_SPEED = 64;

export interface ReplayOptions {
  /** The slot that the view should follow. Default: none. */
  readonly playerSlot?: number;
  /** Plays a replay of another `gameVersion`, or of other `data`, to see whether the rules have changed. */
  readonly anyGameVersion?: boolean;
}

/** A tick on which playback did not reach the recorded state. */
export interface ReplayMismatch {
  readonly tick: number;
  readonly recorded: string;
  readonly computed: string;
}

/** Plays a recorded match, and checks its hashes on the way. */
export class ReplayInputProvider extends AbstractInputProvider {
  readonly replay: Replay;
  readonly playerSlot: number;
  readonly onMismatch: Stream<ReplayMismatch>;
  /** Stops `update`, but not `step` or `seek`. */
  paused = false;

  private readonly mismatches = new Emitter<ReplayMismatch>();
  private readonly clock = new TickClock();
  private readonly anyGameVersion: boolean;
  private readonly resumeTicks: ReadonlyMap<number, number>;
  private setupState: Uint8Array = new Uint8Array(0);
  private rate = 1;
  private grown: GrownSchema | undefined;

  constructor(source: Replay | Uint8Array | ArrayBuffer, options: ReplayOptions = {}) {
    super();
    checkOptionKeys('A ReplayInputProvider', options, { playerSlot: true, anyGameVersion: true });
    this.replay = source instanceof Replay ? source : Replay.parse(source);
    this.playerSlot = options.playerSlot ?? -1;
    this.anyGameVersion = options.anyGameVersion ?? false;
    this.onMismatch = this.mismatches;
    this.resumeTicks = new Map(this.replay.gaps.map(({ afterTick, resumeTick }) => [afterTick, resumeTick]));
  }

  /** How fast `update` plays: 1 is real time. */
  get speed(): number {
    return this.rate;
  }

  set speed(speed: number) {
    if (!(speed >= 0 && speed <= MAX_SPEED)) {
      throw new RetickError('BadValue', `A replay's speed must be from 0 to ${MAX_SPEED}, not ${speed}.`);
    }
    this.rate = speed;
  }

  get ended(): boolean {
    return this.simulation.tick >= this.replay.lastTick;
  }

  /** The records and `Record.field`s that the game's schema has, and the replay's lacks. */
  get gained(): readonly string[] {
    return this.grown?.gains ?? [];
  }

  /** @internal */
  override get currentProperties(): PropertyPayloads {
    return notedProperties(this.replay, this.simulation.codec.schema);
  }

  /** @internal A tick's hash as the file would have it. */
  comparableHashAt(tick: number): string {
    const { grown, simulation } = this;
    return grown ? grown.recordedHashOf(simulation.exportView(tick)) : simulation.hashAt(tick);
  }

  override async open(build: GameBuild): Promise<MatchStart> {
    const { schema, config, dataHashes } = build;
    const { replay } = this;
    if (schema.hash !== replay.schema.hash) this.grown = await GrownSchema.open(replay, schema, config);
    expectSameGame(replay, replay.schema, this.anyGameVersion ? '' : config.gameVersion);
    if (!this.anyGameVersion) expectSameData(replay.dataHashes, dataHashes);
    const first = replay.checkpointFor(replay.firstTick);
    return {
      config: replay.config,
      roomData: unpackRoomData(replay.roomData),
      firstTick: replay.ignoresSavedTick ? 0 : undefined,
      state: first && this.unpack(first),
    };
  }

  override attach(simulation: Simulation, runner: ECSRunner): void {
    super.attach(simulation, runner);
    expectLoadedTick(this.replay.firstTick, simulation);
    if (simulation.tick === this.replay.setupTick) this.setupState = simulation.exportState();
  }

  update(elapsedMs: number): void {
    if (this.paused) return;
    this.step(this.clock.ticksDue(elapsedMs, this.simulation.config.frameLength / this.rate));
    this.simulation.interpolationFactor = this.ended ? 1 : this.clock.fraction;
  }

  step(ticks: number): void {
    for (let done = 0; done < ticks; done++) if (!this.playNext()) return;
  }

  /**
   * Goes to a tick, forwards or back, or to the nearest that was recorded. The ticks on the way emit no
   * signals; `onStateLoaded` fires on arrival. The cost is that of the ticks since the checkpoint before it.
   */
  seek(tick: number): void {
    if (Number.isNaN(tick)) throw new RetickError('BadValue', 'seek takes a tick, not NaN.');
    const { replay, simulation } = this;
    const wanted = Math.min(Math.max(Math.floor(tick), replay.firstTick), replay.lastTick);
    const gap = replay.gaps.find(({ afterTick, resumeTick }) => wanted >= afterTick && wanted < resumeTick);
    const target = gap?.resumeTick ?? wanted;
    const checkpoint = this.startFor(target);
    const onTheWay = simulation.tick >= (checkpoint?.tick ?? replay.setupTick) && simulation.tick <= target;
    const start = onTheWay ? simulation.exportState(simulation.tick) : checkpoint && this.unpack(checkpoint);
    simulation.loadState(start ?? this.setupState, { quietUntil: target });
    if (!onTheWay) expectLoadedTick(checkpoint?.tick ?? replay.setupTick, simulation);
    if (simulation.tick < target) {
      this.step(target - simulation.tick);
      if (!simulation.failure) simulation.loadState(simulation.exportState(simulation.tick));
    }
    this.clock.fraction = 0;
    simulation.interpolationFactor = 1;
  }

  /** An older schema's checkpoints lack what the rules have put in the new fields, so only those serve that must. */
  private startFor(tick: number): StoredState | undefined {
    const { replay } = this;
    if (!this.grown) return replay.checkpointFor(tick);
    return replay.checkpointFor(
      replay.gaps.findLast(({ resumeTick }) => resumeTick <= tick)?.resumeTick ?? replay.firstTick,
    );
  }

  private unpack(state: StoredState): Uint8Array {
    return this.grown ? this.grown.upgrade(state.unpack()) : state.unpack();
  }

  private playNext(): boolean {
    const { replay, simulation } = this;
    const inputs = replay.inputsAt(simulation.tick + 1);
    if (!inputs || !playTick(simulation, this.grown?.inputs(inputs) ?? inputs)) return false;

    const { tick } = simulation;
    const recorded = replay.hashes.get(tick);
    const computed = recorded && this.comparableHashAt(tick);
    if (recorded && computed && computed !== recorded) this.mismatches.emit({ tick, recorded, computed });

    const resumeTick = this.resumeTicks.get(tick);
    const resumed = resumeTick === undefined ? undefined : replay.checkpointFor(resumeTick);
    if (resumed) {
      simulation.loadState(this.unpack(resumed));
      expectLoadedTick(resumed.tick, simulation);
    }
    return true;
  }
}
