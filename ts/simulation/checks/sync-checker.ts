import { checkOptionKeys } from '../../../bindings/check-options.js';
import { RetickError } from '../../../bindings/errors.js';
import type { Schema } from '../../../schema/model.js';
import type { RPCReader } from '../inputs/rpc-reader.js';
import type { PhaseName } from '../phases/phases.js';
import { isSimulating, type TickObserver } from '../phases/schedule.js';
import type { Parts } from '../rollback/parts.js';
import type { Simulation } from '../rollback/simulation.js';
import { computeStateHash } from '../state/state-hash.js';
import { StateView } from '../state/state-view.js';
import { CacheChecker } from './cache-checker.js';
import { DeterminismError, formatValue } from './determinism-error.js';
import { remedyFor, UnsafeCallWatch } from './unsafe-calls.js';

const DEFAULT_DEPTH = 8;
/** A day, an hour, a minute, a second and 337 ms, so that every unit of a shifted clock reads differently. */
const CLOCK_SHIFT_MS = 90_061_337;
const CLOCK_SHIFTS = 7;

export interface SyncTestSettings {
  /** How many ticks each rollback goes back. Default 8. */
  readonly depth?: number;
}

interface Outcome {
  readonly hash: string;
  readonly state: Uint8Array;
}

/** Rolls back after every tick, runs the ticks again, and throws a `DeterminismError` if anything differs. */
export class SyncChecker implements TickObserver {
  /** For each recent tick, what its first run left after each system, and then at its end. */
  private readonly firstRuns = new Map<number, Outcome[]>();
  private readonly live: StateView;
  private readonly caches: CacheChecker;
  private readonly watch = new UnsafeCallWatch((call) => this.calls.add(call));
  /** The unsafe calls of the running system. */
  private readonly calls = new Set<string>();
  private readKeptRPC = false;
  private newestTick = 0;
  private rerunning = false;
  private step = 0;
  /** Where this tick's second run began to differ. It is cleared if a later system makes them agree again. */
  private suspect: DeterminismError | undefined;
  private fault: DeterminismError | undefined;
  private finished = false;

  private constructor(
    private readonly simulation: Simulation,
    private readonly schema: Schema,
    private readonly reader: RPCReader,
    private readonly earlier: StateView,
    private readonly depth: number,
  ) {
    this.live = simulation.view();
    this.caches = new CacheChecker(simulation.mem.buffer);
  }

  static async attach(
    simulation: Simulation,
    { schedule, reader, world, caches, outside }: Parts,
    settings: SyncTestSettings,
  ): Promise<void> {
    const { config, schema } = world;
    checkOptionKeys('syncTest', settings, { depth: true });
    const { depth = Math.min(DEFAULT_DEPTH, config.predictionWindow) } = settings;
    if (!Number.isInteger(depth) || depth < 1 || depth > config.predictionWindow) {
      const range = `from 1 to the prediction window, ${config.predictionWindow}`;
      throw new RetickError(
        'BadConfig',
        `The sync test's depth must be a whole number ${range}, not ${depth}.`,
      );
    }
    const checker = new SyncChecker(simulation, schema, reader, await StateView.open(schema, config), depth);
    outside.savesEveryTick = true;
    // History forgets what is before the verified tick.
    simulation.verifyLagTicks = depth - 1;
    simulation.onStateLoaded.subscribe((tick) => checker.restartFrom(tick));
    schedule.wrapSimulatingSteps((update, tick) => checker.watch.run(() => update(tick)));
    schedule.observe(checker);
    caches.onHit = (name, entry, compute) => {
      const finding = checker.checking && checker.caches.check(name, entry, compute);
      const site = { tick: simulation.tick, system: schedule.phase && schedule.running };
      if (finding) checker.fault ??= new DeterminismError('StaleCache', site, finding);
    };
  }

  private get checking(): boolean {
    return !this.finished && !this.fault;
  }

  beforeTick(tick: number): void {
    this.step = 0;
    this.suspect = undefined;
    if (!this.checking) return;
    for (const data of this.reader.abandonPools()) this.taint(data);
    if (this.rerunning) return;
    this.firstRuns.set(tick, []);
    this.simulation.saveOutside();
    const place = this.live.findUnsavedWrite() ?? this.live.findStrayWrite();
    if (!place) return;
    const value = formatValue(this.schema, place, place.value);
    this.fault = new DeterminismError(
      'WriteOutsideTick',
      { tick: tick - 1, place },
      `set to ${value} after the tick, by code outside the systems. The view may only read; send an input instead.`,
    );
  }

  beforeSystem(): void {
    this.calls.clear();
    this.caches.nextSystem();
    this.readKeptRPC = false;
  }

  afterSystem(system: string, tick: number, phase: PhaseName): void {
    if (!this.checking || !isSimulating(phase)) return;
    this.simulation.saveOutside();
    const place = this.live.findStrayWrite();
    if (!place) return this.recordOrCompare(tick, system);
    const value = formatValue(this.schema, place, place.value);
    const cause =
      place.kind === 'table'
        ? "the row is past the table's length"
        : 'the entity is dead or lacks the component';
    this.fault = new DeterminismError(
      'StrayWrite',
      { tick, system, place },
      `set to ${value}, but ${cause}. Check it before writing.`,
    );
  }

  afterTick(tick: number): void {
    if (this.checking) this.recordOrCompare(tick, undefined);
    this.fault ??= this.suspect;
    if (this.rerunning || this.finished) return;
    if (this.checking && tick > this.newestTick) this.rerunUpTo(tick);
    if (!this.fault) return;
    // What follows from a fault is noise, so the game runs on unchecked.
    this.finished = true;
    this.simulation.verifyLagTicks = 0;
    this.firstRuns.clear();
    throw this.fault;
  }

  /**
   * The engine reuses RPC objects, so a kept one often holds the current input by luck, until a player joins
   * late. Here an old one reads differently in a second run.
   */
  private taint(data: object): void {
    for (const [key, value] of Object.entries(data) as [string, unknown][]) {
      const other = unlike(value);
      const get = (): unknown => {
        this.readKeptRPC = true;
        return this.rerunning ? other : value;
      };
      Reflect.defineProperty(data, key, { get, set: () => undefined });
    }
  }

  private restartFrom(tick: number): void {
    this.newestTick = tick;
    this.firstRuns.clear();
  }

  private rerunUpTo(tick: number): void {
    const { simulation, watch } = this;
    this.newestTick = tick;
    this.rerunning = true;
    // Two runs within a millisecond would otherwise read the same time.
    watch.clockShiftMs = CLOCK_SHIFT_MS * (1 + (tick % CLOCK_SHIFTS));
    try {
      simulation.rollBackTo(Math.max(simulation.verifiedTick, tick - this.depth));
      simulation.reconcile();
    } finally {
      this.rerunning = false;
      watch.clockShiftMs = 0;
    }
    for (const old of this.firstRuns.keys()) if (old <= tick - this.depth) this.firstRuns.delete(old);
  }

  private recordOrCompare(tick: number, system: string | undefined): void {
    const outcomes = this.firstRuns.get(tick) as Outcome[];
    const hash = computeStateHash(this.simulation.mem.buffer);
    const step = this.step++;
    if (!this.rerunning) {
      const last = outcomes.at(-1);
      outcomes.push(last?.hash === hash ? last : { hash, state: this.live.export() });
    } else if (outcomes[step].hash === hash) {
      this.suspect = undefined;
    } else {
      this.suspect ??= this.describeDifference(tick, system, outcomes[step].state);
    }
  }

  private describeDifference(tick: number, system: string | undefined, first: Uint8Array): DeterminismError {
    this.earlier.load(first);
    const [place] = this.earlier.differences(this.live, 1);
    const [before, after] = [place.here, place.there].map((value) => formatValue(this.schema, place, value));
    const finding = `${before} at first, ${after} when run again. ${this.likelyCause(system)}`;
    return new DeterminismError('RerunDiffers', { tick, system, place }, finding);
  }

  private likelyCause(system: string | undefined): string {
    if (system === undefined) return 'A harvest hook wrote it, and re-simulation skips those.';
    if (this.readKeptRPC)
      return 'The system reads an RPC that it kept from another tick. Copy it into the state.';
    // Inexact functions differ between engines, but not between two runs on one.
    const call = [...this.calls].find((name) => name === 'Math.random' || !name.startsWith('Math.'));
    if (call) return `The system calls ${call}. ${remedyFor(call)}`;
    return 'The system reads something that a rollback does not restore, such as a JavaScript field.';
  }
}

function unlike(value: unknown): unknown {
  if (typeof value === 'string') return value === '' ? '?' : '';
  return typeof value === 'number' ? Number(value === 0) : typeof value === 'boolean' ? !value : value;
}
