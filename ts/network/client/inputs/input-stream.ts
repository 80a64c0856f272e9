import type { InputSchema } from '../../../../schema/model.js';
import { Emitter } from '../../../simulation/emitter.js';
import type { Simulation } from '../../../simulation/rollback/simulation.js';
import { placeInput } from '../../log/placement.js';
import {
  type Clock,
  Control,
  encodeClientMessage,
  HEARTBEAT_INTERVAL_MS,
  type InputRefusal,
  type InputRefused,
  type LogEntry,
  MAX_INPUTS_PER_MESSAGE,
  MAX_MESSAGE_BYTES,
  NO_SLOT,
  OutgoingStream,
  type Paths,
  type ProposedInput,
  TokenBucket,
  type Welcome,
} from '../../protocol/index.js';
import type { HeldInputs } from './held-inputs.js';
import { type GuestSender, Sender } from './sender.js';

/** An input that the relay would not take. It has been taken back from the prediction. */
export interface RefusedInput {
  /** The input's place in the schema. */
  readonly type: number;
  /** 0 for one that was never sent, as with `TooMany`. */
  readonly seq: number;
  readonly reason: InputRefusal;
  /** Only for a player from `addPlayer`. It is -1 if that player had no seat. */
  readonly slot?: number;
}

export interface OwnInput extends ProposedInput {
  seq: number;
  /** The tick asked for, then the one that the relay gave it. */
  tick: number;
  fate: 'open' | 'landed' | 'void';
}

/** Where one tick's inputs should go. */
export interface Aim {
  readonly wantedTick: number;
  /** The newest tick that is known to be sealed. */
  readonly sealedTick: number;
}

const RETRY_REFUSED_HELD_SECONDS = 0.5;
/** More than the wire spends on an input besides its payload. */
const INPUT_OVERHEAD_BYTES = 16;
/** Inputs keep within this share of the relay's rates, and of its bursts of ten seconds' worth. */
const RATE_SHARE = 0.8;
const BURST_SECONDS = 5;
/** On datagrams, how often to repeat what is not acknowledged, and how often to speak with nothing to say. */
const REPEAT_INTERVAL_MS = 12;
const DATAGRAM_HEARTBEAT_MS = 50;
const HEARTBEAT = encodeClientMessage({ type: 'Heartbeat' });

function refusalOf(type: number, seq: number, reason: InputRefusal, slot: number | undefined): RefusedInput {
  return slot === undefined ? { type, seq, reason } : { type, seq, reason, slot };
}

/**
 * The local players' inputs from the game to the wire. It reads them, leaves out held values that have not changed,
 * refuses what the relay would, numbers the rest, and sends them until the relay has them, over any number of sockets.
 */
export class InputStream {
  readonly onRefused = new Emitter<RefusedInput>();
  private readonly own = new Sender();
  readonly held = this.own.held;
  /** In order, from the oldest that may have to be sent again. */
  inputs: OwnInput[] = [];
  /** Inputs that landed on another tick than they asked for. */
  movedCount = 0;
  refusedCount = 0;

  private seat?: { readonly welcome: Welcome; readonly messages: TokenBucket; readonly bytes: TokenBucket };
  private stream = new OutgoingStream(0);
  private lastSeq = 0;
  private guests: GuestSender[] = [];
  /** Whose inputs are being read. */
  private sender = this.own;
  /** The tick that the game was last asked about, and what its inputs aim at. */
  private tick = 0;
  private aim: Aim = { wantedTick: 0, sealedTick: 0 };
  private excess: RefusedInput[] = [];
  private sentAtMs = -Infinity;
  private wasOnDatagrams = false;

  constructor(
    private readonly clock: Clock,
    private readonly schemas: readonly InputSchema[],
  ) {}

  /** Asks the game for one tick's inputs. */
  read(simulation: Simulation, tick: number, aim: Aim): void {
    this.tick = tick;
    this.aim = aim;
    simulation.drainInputs(tick, this.take);
    this.held.takeDue(tick, this.add);
    for (const guest of this.guests) {
      if (!guest.outbox) continue;
      this.sender = guest;
      guest.outbox.drain(tick, this.take);
      guest.held.takeDue(tick, this.add);
    }
    this.sender = this.own;
  }

  addGuest(guest: GuestSender): void {
    const isBusy = ({ outbox, slot }: GuestSender): boolean =>
      !!outbox || this.inputs.some((input) => input.slot === slot);
    this.guests = [...this.guests.filter(isBusy), guest];
  }

  /** A guest with no seat keeps what it holds for when it has one. */
  takeUnseated(held: HeldInputs, type: number, payload: Uint8Array): void {
    if (this.schemas[type].held) held.set(type, payload);
    else this.excess.push({ type, seq: 0, reason: 'NotPlaying', slot: NO_SLOT });
  }

  /** Sends by the socket all that the relay may not have. */
  flush(paths: Paths): void {
    if (this.lastSeq > this.stream.settled) this.stream.flush(paths, this.lastSeq, this.encode);
  }

  /** Ends a frame: sends what is new, repeats what datagrams may have lost, or else says that the game is running. */
  send(paths: Paths): void {
    const { stream, lastSeq } = this;
    const { onDatagrams } = paths;
    const nowMs = this.clock.now();
    const restMs = !onDatagrams
      ? HEARTBEAT_INTERVAL_MS
      : lastSeq > stream.settled
        ? REPEAT_INTERVAL_MS
        : DATAGRAM_HEARTBEAT_MS;
    const switched = onDatagrams !== this.wasOnDatagrams;
    if (switched || stream.hasUnsent(lastSeq) || nowMs - this.sentAtMs >= restMs) {
      // A heartbeat on the socket brings the relay back to it as well.
      if (switched && !onDatagrams && lastSeq > stream.settled) paths.sendEncoded(HEARTBEAT);
      stream.send(paths, lastSeq, this.encode);
      this.sentAtMs = nowMs;
      this.wasOnDatagrams = onDatagrams;
    }
    if (this.excess.length > 0) for (const refusal of this.excess.splice(0)) this.tell(refusal);
  }

  /** A new socket is one more loss: the stream goes on from the last input that the relay has dealt with. */
  takeSeat(welcome: Welcome): void {
    const { resumed, lastSeq, joinTick, messagesPerSecond, bytesPerSecond } = welcome;
    if (!resumed) this.drop(() => true);
    this.lastSeq = lastSeq;
    // A relay that took over may not know of inputs that we have since forgotten, so the rest close ranks.
    for (const input of this.inputs.filter(({ seq }) => seq > lastSeq)) {
      input.seq = ++this.lastSeq;
      input.fate = 'open';
    }
    this.stream = new OutgoingStream(lastSeq);
    this.own.earliestTick = joinTick;
    if (!resumed) this.guests = [];
    // A relay that took over may not have the leave.
    for (const guest of this.guests) [guest.earliestTick, guest.leaveTick] = [guest.joinTick, Infinity];
    for (const sender of [this.own, ...this.guests]) {
      if (this.inputs.length === 0) sender.lastPlace = { tick: 0, room: 0 };
      sender.held.resendAll();
    }
    const bucket = (perSecond: number): TokenBucket =>
      new TokenBucket(RATE_SHARE * perSecond, RATE_SHARE * perSecond * BURST_SECONDS, this.clock.now());
    this.seat = { welcome, messages: bucket(messagesPerSecond), bytes: bucket(bytesPerSecond) };
  }

  onAcknowledged(lastSeq: number): void {
    this.stream.acknowledge(lastSeq);
  }

  /** An entry that is not the first player's may be a guest's. */
  onOthersEntry(entry: LogEntry): void {
    const { slot, tick, type } = entry;
    for (const guest of this.guests) {
      if (guest.slot !== slot || tick < guest.joinTick || tick > guest.leaveTick) continue;
      if (type === Control.Leave) guest.leaveTick = tick;
      else if (type === Control.Release) guest.onReleased(tick);
      else this.onLanded(entry, slot);
    }
  }

  onLanded({ seq, type, tick }: Pick<LogEntry, 'seq' | 'type' | 'tick'>, guestSlot?: number): void {
    const input = this.inputs.find((own) => own.seq === seq && own.type === type && own.slot === guestSlot);
    if (!input) return;
    if (tick !== input.tick) this.movedCount++;
    input.tick = tick;
    input.fate = 'landed';
    this.onAcknowledged(seq);
  }

  /** The relay has zeroed the held inputs, after those of `tick`. */
  onReleased(tick = 0): void {
    this.own.onReleased(tick);
  }

  onRelayRefused({ seq, inputType: type, reason }: InputRefused): void {
    if (seq > this.lastSeq) return;
    this.onAcknowledged(seq);
    const slot = this.inputs.find((input) => input.seq === seq)?.slot;
    this.drop((input) => input.seq === seq);
    const sender = this.guests.findLast((guest) => guest.slot === slot) ?? this.own;
    sender.held.retry(type, this.tick + RETRY_REFUSED_HELD_SECONDS * (this.seat?.welcome.fps ?? 0));
    this.tell(refusalOf(type, seq, reason, slot));
  }

  /** Forgets the oldest inputs, for as long as they are past needing to be sent again. */
  forget(isSafe: (input: OwnInput) => boolean): void {
    while (this.inputs.length > 0 && isSafe(this.inputs[0])) this.inputs.shift();
  }

  /** Gives up inputs that will never land. */
  drop(isVoid: (input: OwnInput) => boolean): void {
    for (const input of this.inputs) if (isVoid(input)) input.fate = 'void';
    this.inputs = this.inputs.filter(({ fate }) => fate !== 'void');
  }

  private readonly take = (type: number, payload: Uint8Array): void => {
    if (this.schemas[type].held) this.sender.held.set(type, payload);
    else this.add(type, payload.slice());
  };

  private readonly add = (type: number, payload: Uint8Array): void => {
    const { sender } = this;
    const { slot } = sender;
    const tick = (sender.earliestTick = Math.max(sender.earliestTick, this.aim.wantedTick));
    if (this.admit(tick, payload))
      this.inputs.push({ seq: ++this.lastSeq, tick, type, payload, slot, fate: 'open' });
    else if (this.schemas[type].held) sender.held.retry(type, this.tick + 1);
    else this.excess.push(refusalOf(type, 0, 'TooMany', slot));
  };

  /** False for an input that would spill too far ahead, or have the relay close us for flooding. */
  private admit(wantedTick: number, payload: Uint8Array): boolean {
    if (!this.seat) return false;
    const { welcome, messages, bytes } = this.seat;
    const { sealedTick } = this.aim;
    const place = placeInput(this.sender.lastPlace, wantedTick, sealedTick + 1, welcome.inputsPerTick);
    if (place.tick > Math.max(wantedTick, sealedTick + welcome.inputLeadTicks)) return false;
    const nowMs = this.clock.now();
    if (!messages.take(1, nowMs) || !bytes.take(payload.length + INPUT_OVERHEAD_BYTES, nowMs)) return false;
    this.sender.lastPlace = place;
    return true;
  }

  private readonly encode = (start: number): readonly Uint8Array[] => {
    if (start === this.lastSeq) return [HEARTBEAT];
    const batches: OwnInput[][] = [];
    let batchBytes = Infinity;
    for (const input of this.inputs) {
      if (input.seq <= start) continue;
      const inputBytes = input.payload.length + 2 * INPUT_OVERHEAD_BYTES;
      if (batchBytes + inputBytes > MAX_MESSAGE_BYTES || batches.at(-1)?.length === MAX_INPUTS_PER_MESSAGE) {
        batches.push([]);
        batchBytes = 0;
      }
      batches[batches.length - 1].push(input);
      batchBytes += inputBytes;
    }
    return batches.map((inputs) => encodeClientMessage({ type: 'Inputs', inputs }));
  };

  private tell(refusal: RefusedInput): void {
    this.refusedCount++;
    this.onRefused.emit(refusal);
  }
}
