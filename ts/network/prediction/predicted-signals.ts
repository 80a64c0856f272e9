import { isReference } from '../../../bindings/columns.js';
import { RT_EVENT_REACH_TICKS } from '../../../bindings/limits.js';
import type { EmittedEvent, Values } from '../../../bindings/replication/overlay.js';
import { identityMask } from '../../../schema/identity-mask.js';
import { fieldBytes, type SignalSchema, TYPE_BYTES } from '../../../schema/model.js';
import type { DeltaReceiver, HeardEvent } from '../replication/delta-receiver.js';
import { handleOf, type Reference, sameValues } from './own-state.js';

interface Layout {
  /** Where in the payload each handle is. */
  readonly handleOffsets: readonly number[];
  readonly identityMask: readonly number[] | undefined;
}

/** Its `bytes` have zeros where the handles were. */
interface Event extends Values<Reference> {
  readonly type: number;
  readonly tick: number;
}

interface OpenEvent {
  event: Event;
  /** A correction has undone it, and it has not come back yet. */
  isLost: boolean;
  /** Set once the view has heard of it. */
  id?: number;
}

function layoutOf(signal: SignalSchema): Layout {
  const handleOffsets: number[] = [];
  let start = 0;
  for (const field of signal.fields) {
    const end = start + fieldBytes(field);
    for (let at = start; isReference(field.type) && at < end; at += TYPE_BYTES.entity) handleOffsets.push(at);
    start = end;
  }
  return { handleOffsets, identityMask: identityMask(signal) };
}

/** Ends each event that a replica predicts in the referee's Verified, or in a Cancelled. */
export class PredictedSignals {
  private readonly layouts: readonly Layout[];
  private open: OpenEvent[] = [];

  constructor(
    signals: readonly SignalSchema[],
    private readonly receiver: DeltaReceiver,
    private readonly referenceTo: (handle: bigint) => Reference,
  ) {
    this.layouts = signals.map(layoutOf);
  }

  /** An event about other players' entities alone comes from their past, so it is left to the referee. */
  isPredictable({ type, payload, isPublic }: EmittedEvent, isOwn: (handle: bigint) => boolean): boolean {
    const view = new DataView(payload.buffer);
    const named = this.layouts[type].handleOffsets.map((at) => view.getBigUint64(at, true)).filter(Boolean);
    return named.length > 0 ? named.some(isOwn) : isPublic;
  }

  predict(tick: number, { type, payload }: EmittedEvent): void {
    const event = this.eventOf(type, tick, payload);
    const lost = this.find(event, true);
    if (lost) Object.assign(lost, { event, isLost: false });
    else this.open.push({ event, isLost: false });
  }

  /** The predicted ticks are about to run again. */
  loseAll(): void {
    for (const open of this.open) open.isLost = true;
  }

  /** Gives the id under which one of the referee's events was Predicted, if it was. */
  claim({ type, tick, payload }: HeardEvent): number | undefined {
    const open = this.open.length > 0 ? this.find(this.eventOf(type, tick, payload), false) : undefined;
    if (open) this.open.splice(this.open.indexOf(open), 1);
    return open?.id;
  }

  /** Tells the view of new events, and of those that the referee's ticks have left out of reach. */
  endFrame(verifiedTick: number): void {
    if (this.open.length === 0) return;
    this.open = this.open.filter((open) => {
      const { event, id, isLost } = open;
      const isOver = event.tick + RT_EVENT_REACH_TICKS <= verifiedTick;
      const channel = this.receiver.channelOf(event.type);
      if (id !== undefined && isOver) channel?.cancel(id, event.tick, this.dataOf(event));
      if (id === undefined && !isOver && !isLost) open.id = channel?.predict(event.tick, this.dataOf(event));
      return open.id !== undefined && !isOver;
    });
  }

  private eventOf(type: number, tick: number, payload: Uint8Array): Event {
    const bytes = payload.slice();
    const view = new DataView(bytes.buffer);
    const references = this.layouts[type].handleOffsets.map((at) => {
      const handle = view.getBigUint64(at, true);
      view.setBigUint64(at, 0n);
      return this.referenceTo(handle);
    });
    return { type, tick, bytes, references };
  }

  private dataOf({ type, bytes, references }: Event): unknown {
    const view = new DataView(bytes.slice().buffer);
    for (const [place, at] of this.layouts[type].handleOffsets.entries())
      view.setBigUint64(at, handleOf(references[place]), true);
    return this.receiver.decode(type, view);
  }

  /** By the ledger's rules: the same payload on the same tick, then the same identity on it, then the earliest in reach. */
  private find(event: Event, mustBeLost: boolean): OpenEvent | undefined {
    const alike = this.open.filter(
      ({ event: other, isLost }) =>
        (isLost || !mustBeLost) &&
        other.type === event.type &&
        Math.abs(other.tick - event.tick) <= RT_EVENT_REACH_TICKS &&
        sameValues(this.identityOf(event), this.identityOf(other)),
    );
    const onTick = alike.filter((open) => open.event.tick === event.tick);
    return (
      onTick.find((open) => sameValues(event, open.event)) ??
      onTick.at(0) ??
      alike.sort((a, b) => a.event.tick - b.event.tick).at(0)
    );
  }

  private identityOf(event: Event): Values<Reference> {
    const { handleOffsets, identityMask: mask } = this.layouts[event.type];
    if (!mask) return event;
    return {
      bytes: event.bytes.map((byte, at) => byte & mask[at]),
      references: event.references.filter((_, place) => mask[handleOffsets[place]]),
    };
  }
}
