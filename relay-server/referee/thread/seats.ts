import { recordBytes, type Schema } from '../../../schema/model.js';
import type { ECSConfig, ECSRunner } from '../../../ts/index.js';
import { Control, type LogEntry } from '../../../ts/network/protocol/index.js';
import {
  ChangeTracker,
  type Delta,
  type RefereeRules,
  type Relevance,
} from '../../../ts/network/replication/index.js';
import { packQuickly } from '../../support/pack.js';
import type { SeatOrder, StreamDelta } from '../messages.js';
import type { Gauges } from './gauges.js';

const KIB = 1024;
/** What a baseline keeps for each row, besides its fields. */
const NAMING_BYTES = 25;
/** A full room that needs more must set `scratchBytes`, since the world has to fit in 2 GiB as well. */
const MAX_BASELINES_BYTES = 512 * KIB * KIB;

/** A baseline keeps a digest and a count for each list. */
const listBytes = ({ fields }: Schema['singletons'][number]): number =>
  16 * fields.filter(({ collection }) => collection).length;

/** The game's own scratch, and a generous baseline for each slot. What is never used is never touched. */
export function scratchBytesWithSeats(schema: Schema, config: ECSConfig): number {
  const rowBytes = (records: Schema['singletons']): number =>
    records.reduce(
      (bytes, record) => bytes + recordBytes(record) + record.fields.length + 1 + listBytes(record),
      0,
    );
  const isSent = ({ fields }: Schema['singletons'][number]): boolean =>
    fields.some(({ replicate }) => replicate);
  const [tables, grids] = [(schema.tables ?? []).filter(isSent), (schema.grids ?? []).filter(isSent)];
  const fieldBytes =
    (rowBytes(schema.components) + NAMING_BYTES) * config.maxEntities +
    rowBytes(schema.singletons) +
    rowBytes(schema.playerResources) * config.maxPlayers +
    tables.reduce((bytes, table) => bytes + rowBytes([table]) * table.reserve, 0) +
    grids.reduce((bytes, grid) => bytes + rowBytes([grid]) * grid.width * grid.height, 0);
  const baselineBytes = fieldBytes + 2 * config.signalBytesPerTick + 128 * KIB;
  const allBytes = Math.min(baselineBytes * config.maxPlayers, MAX_BASELINES_BYTES);
  return Math.min(config.scratchBytes + allBytes, 2047 * KIB * KIB);
}

interface Seat {
  order: SeatOrder;
  /** Whether the tracker has been set to the order. */
  obeyed: boolean;
  tracker?: ChangeTracker;
}

/** A `ChangeTracker` for each replica, from the tick on which it joins until it leaves. */
export class Seats {
  private readonly seats = new Map<number, Seat>();
  private readonly deltas: StreamDelta[] = [];
  private readonly relevance: Relevance | undefined;
  private readonly inputsNameEntities: boolean;

  constructor(
    private readonly runner: ECSRunner,
    private readonly rules: RefereeRules,
    private readonly reportedTick: number,
    private readonly gauges: Gauges | undefined,
  ) {
    this.inputsNameEntities = runner.schema.inputs.some(({ fields }) =>
      fields.some(({ type }) => type === 'entity'),
    );
    const relevance = rules.relevance?.(runner);
    if (rules.relevance && typeof relevance !== 'function')
      throw new TypeError('`referee.relevance` must return a function of a slot and a RelevanceSet.');
    this.relevance = relevance && gauges ? gauges.timeRelevance(relevance) : relevance;
  }

  place(order: SeatOrder): void {
    if (this.seats.get(order.slot)?.order.joinTick !== order.joinTick) this.vacate(order.slot);
    const seat = this.seats.get(order.slot) ?? { order, obeyed: false };
    this.seats.set(order.slot, Object.assign(seat, { order, obeyed: false }));
    this.obey(seat);
  }

  beforeTick(entries: readonly LogEntry[]): void {
    for (const { type, slot, tick } of entries) {
      const seat = type === Control.Leave ? this.seats.get(slot) : undefined;
      if (seat && seat.order.joinTick < tick) this.vacate(slot);
    }
  }

  afterTick(): void {
    for (const seat of this.seats.values()) if (!seat.obeyed) this.obey(seat);
  }

  takeDeltas(): StreamDelta[] {
    return this.deltas.splice(0);
  }

  /** Waits while the next tick is a previous player's. Ticks that are played again after a crash only gather events. */
  private obey(seat: Seat): void {
    const { slot, joinTick, stream } = seat.order;
    const { tick } = this.runner.Simulation;
    if (tick < joinTick - 1) return;
    const tracker = (seat.tracker ??= this.track(seat, slot));
    tracker.paused = true;
    if (tick < this.reportedTick) return;
    seat.obeyed = true;
    if (!stream) return;
    tracker.paused = false;
    tracker.reset(stream.heardTick);
    if (tick >= joinTick) tracker.flush();
  }

  private track(seat: Seat, slot: number): ChangeTracker {
    const { codecs, serverSignals } = this.rules;
    const tracker = new ChangeTracker(this.runner, {
      slot,
      relevance: this.relevance,
      codecs,
      serverSignals,
      succeedsTick: this.reportedTick,
    });
    tracker.onDelta.subscribe((delta) => this.send(seat.order, delta));
    return tracker;
  }

  private send({ slot, stream }: SeatOrder, { tick, baseTick, bytes, handles }: Delta): void {
    if (!stream) return;
    const content = baseTick === undefined ? packQuickly('state', tick, bytes) : bytes;
    this.deltas.push({
      streamId: stream.id,
      tick,
      content,
      handles: this.inputsNameEntities && handles.length > 0 ? handles : undefined,
    });
    this.gauges?.countDelta(slot, bytes.length);
  }

  private vacate(slot: number): void {
    this.seats.get(slot)?.tracker?.dispose();
    this.seats.delete(slot);
  }
}
