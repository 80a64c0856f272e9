import {
  type Clock,
  Control,
  type Encoder,
  encodeRelayMessage,
  type LogEntry,
  OutgoingStream,
  ProtocolError,
} from '../../ts/network/protocol/index.js';
import {
  type ReplicaUpdate,
  replicaUpdates,
  type SnapshotRequest,
  snapshotRequest,
} from '../../ts/network/protocol/replica-messages.js';
import type { Member } from './member.js';
import type { SeatOrder, StreamDelta } from '../referee/messages.js';
import { learnHandles } from './replica-handles.js';

const MIN_SNAPSHOT_GAP_MS = 1000;
const SNAPSHOT_FOLLOWS = new Uint8Array(0);

/** How far the referee has got with a replica's inputs. It outlasts a socket. */
interface SealedInputs {
  /** Those that no delta has included yet. */
  readonly waiting: LogEntry[];
  includedSeq: number;
}

interface Seat {
  readonly member: Member;
  /** A request that came too soon after the last. */
  waiting?: SnapshotRequest;
  /** The run of deltas that the replica is being sent, the request that it answers, and how far it has got. */
  stream?: { readonly id: number; readonly requestId: number; heardTick: number };
  servedAtMs: number;
  released: boolean;
  readonly inputs: SealedInputs;
  /** The updates that may have to be repeated, and the position after the last. */
  readonly unsettled: ReplicaUpdate[];
  end: number;
}

/** Passes the replicas' requests to the referee, and its deltas to them. */
export class ReplicaFeed {
  private readonly seats = new Map<number, Seat>();
  private readonly streams = new Map<number, Seat>();
  private streamCount = 0;

  constructor(
    private readonly clock: Clock,
    private readonly order: (order: SeatOrder) => void,
  ) {}

  /** Nothing is sent on a new connection until it asks, and nothing meant for the old one. */
  pause(member: Member): void {
    const previous = this.seats.get(member.slot);
    if (previous) this.endStream(previous);
    const { servedAtMs, inputs } =
      previous?.member === member
        ? previous
        : { servedAtMs: -Infinity, inputs: { waiting: [], includedSeq: 0 } };
    const seat = { member, servedAtMs, inputs, released: false, unsettled: [], end: 0 };
    if (member.link) member.stream = new OutgoingStream(0);
    this.seats.set(member.slot, seat);
    this.place(seat);
  }

  onRequest(member: Member, data: Uint8Array): void {
    const seat = this.seats.get(member.slot) as Seat;
    try {
      seat.waiting = snapshotRequest.decode(data);
    } catch (error) {
      if (!(error instanceof ProtocolError)) throw error;
      return member.link?.close('Malformed', `${error.message}.`);
    }
    this.serve(seat);
  }

  onSealed(entries: readonly LogEntry[]): void {
    for (const entry of entries) {
      const seat = this.seats.get(entry.slot);
      if (!seat) continue;
      if (entry.type === Control.Release) seat.released = true;
      if (entry.seq === 0 || entry.tick < seat.member.record.joinTick) continue;
      seat.inputs.waiting.push(entry);
      // A replica that asks for no deltas must not make the list grow for ever.
      if (!seat.stream) this.includedSeq(seat, entry.tick);
    }
  }

  deliver(deltas: readonly StreamDelta[]): void {
    for (const { streamId, tick, content, handles } of deltas) {
      const seat = this.streams.get(streamId);
      if (!seat?.stream) continue;
      const { member, stream, released } = seat;
      const { lastSeq } = member.record;
      if (handles) learnHandles(member.handles, handles);
      const delta = content instanceof Uint8Array ? content : SNAPSHOT_FOLLOWS;
      seat.released = false;
      stream.heardTick = tick;
      const includedSeq = this.includedSeq(seat, tick);
      seat.unsettled.push({ requestId: stream.requestId, lastSeq, includedSeq, released, tick, delta });
      seat.end++;
      if (content instanceof Uint8Array) {
        this.send(seat, 'send');
      } else {
        member.link?.cancelTransfers('state');
        this.send(seat, 'flush');
        member.link?.sendTransfer(content);
      }
    }
  }

  /** After the last tick, no later datagram would repeat a lost one. */
  flush(): void {
    for (const seat of this.seats.values()) this.send(seat, 'flush');
  }

  /** Tells a new referee of the seats. Each stream starts again from nothing, unasked. */
  restart(): void {
    for (const seat of this.seats.values())
      this.place(seat, seat.stream && { id: seat.stream.id, heardTick: seat.stream.heardTick });
  }

  sweep(members: readonly Member[]): void {
    for (const [slot, seat] of this.seats) {
      if (seat.member.link) this.serve(seat);
      else if (!members.includes(seat.member)) this.seats.delete(slot);
    }
  }

  private includedSeq({ inputs, member: { record } }: Seat, tick: number): number {
    while (inputs.waiting.length > 0 && inputs.waiting[0].tick <= tick)
      inputs.includedSeq = Math.max(inputs.includedSeq, (inputs.waiting.shift() as LogEntry).seq);
    // This covers those that were refused, or sealed by a relay that had the room before.
    return record.lastTick <= tick ? record.lastSeq : inputs.includedSeq;
  }

  /** A message starts with a delta whose base the replica has acknowledged, or should have by now. */
  private send(seat: Seat, how: 'send' | 'flush'): void {
    const { link, stream } = seat.member;
    const { unsettled, end } = seat;
    if (!link || !stream) return;
    const encode: Encoder = (start) => [
      encodeRelayMessage(
        replicaUpdates.encode({ start, updates: unsettled.slice(unsettled.length - (end - start)) }),
      ),
    ];
    if (end > stream.settled) stream[how](link, end, encode);
    unsettled.splice(0, unsettled.length - (end - stream.settled));
  }

  private serve(seat: Seat): void {
    const { waiting, member } = seat;
    const nowMs = this.clock.now();
    if (!waiting || nowMs - seat.servedAtMs < MIN_SNAPSHOT_GAP_MS || member.link?.congested) return;
    this.endStream(seat);
    const id = ++this.streamCount;
    this.streams.set(id, seat);
    seat.stream = { id, requestId: waiting.id, heardTick: waiting.heardTick };
    seat.waiting = undefined;
    seat.servedAtMs = nowMs;
    this.place(seat, { id, heardTick: waiting.heardTick });
  }

  private endStream({ stream }: Seat): void {
    if (stream) this.streams.delete(stream.id);
  }

  private place({ member: { slot, record } }: Seat, stream?: SeatOrder['stream']): void {
    this.order({ type: 'seat', slot, joinTick: record.joinTick, stream });
  }
}
