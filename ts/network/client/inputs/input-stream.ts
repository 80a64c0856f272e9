import type { InputSchema } from '../../../../schema/model.js';
import { Emitter } from '../../../simulation/emitter.js';
import type { Simulation } from '../../../simulation/rollback/simulation.js';
import { type Place, placeInput } from '../../log/placement.js';
import {
  type Clock,
  encodeClientMessage,
  HEARTBEAT_INTERVAL_MS,
  type InputRefusal,
  type InputRefused,
  type LogEntry,
  MAX_INPUTS_PER_MESSAGE,
  MAX_MESSAGE_BYTES,
  OutgoingStream,
  type Paths,
  type ProposedInput,
  TokenBucket,
  type Welcome,
} from '../../protocol/index.js';
import { HeldInputs } from './held-inputs.js';

/** An input that the relay would not take. It has been taken back from the prediction. */
export interface RefusedInput {
  /** The input's place in the schema. */
  readonly type: number;
  /** 0 for `TooMany`, which was never sent. */
  readonly seq: number;
  readonly reason: InputRefusal;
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

/**
 * The local player's inputs from the game to the wire. It reads them, leaves out held values that have not changed,
 * refuses what the relay would, numbers the rest, and sends them until the relay has them, over any number of sockets.
 */
export class InputStream {
  readonly onRefused = new Emitter<RefusedInput>();
  readonly held = new HeldInputs();
  /** In order, from the oldest that may have to be sent again. */
  inputs: OwnInput[] = [];
  /** Inputs that landed on another tick than they asked for. */
  movedCount = 0;
  refusedCount = 0;

  private seat?: { readonly welcome: Welcome; readonly messages: TokenBucket; readonly bytes: TokenBucket };
  private stream = new OutgoingStream(0);
  private lastSeq = 0;
  /** The tick that the game was last asked about, what its inputs aim at, and where the newest will land. */
  private tick = 0;
  private aim: Aim = { wantedTick: 0, sealedTick: 0 };
  private earliestTick = 0;
  private lastPlace: Place = { tick: 0, room: 0 };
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
    this.earliestTick = joinTick;
    if (this.inputs.length === 0) this.lastPlace = { tick: 0, room: 0 };
    this.held.resendAll();
    const bucket = (perSecond: number): TokenBucket =>
      new TokenBucket(RATE_SHARE * perSecond, RATE_SHARE * perSecond * BURST_SECONDS, this.clock.now());
    this.seat = { welcome, messages: bucket(messagesPerSecond), bytes: bucket(bytesPerSecond) };
  }

  onAcknowledged(lastSeq: number): void {
    this.stream.acknowledge(lastSeq);
  }

  onLanded({ seq, type, tick }: LogEntry): void {
    const input = this.inputs.find((candidate) => candidate.seq === seq && candidate.type === type);
    if (!input) return;
    if (tick !== input.tick) this.movedCount++;
    input.tick = tick;
    input.fate = 'landed';
    this.onAcknowledged(seq);
  }

  /** The relay has zeroed the held inputs, after those of `tick`. */
  onReleased(tick = 0): void {
    this.earliestTick = Math.max(this.earliestTick, tick + 1);
    this.held.resendAll();
  }

  onRelayRefused({ seq, inputType: type, reason }: InputRefused): void {
    if (seq > this.lastSeq) return;
    this.onAcknowledged(seq);
    this.drop((input) => input.seq === seq);
    this.held.retry(type, this.tick + RETRY_REFUSED_HELD_SECONDS * (this.seat?.welcome.fps ?? 0));
    this.tell({ type, seq, reason });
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
    if (this.schemas[type].held) this.held.set(type, payload);
    else this.add(type, payload.slice());
  };

  private readonly add = (type: number, payload: Uint8Array): void => {
    const tick = (this.earliestTick = Math.max(this.earliestTick, this.aim.wantedTick));
    if (this.admit(tick, payload))
      this.inputs.push({ seq: ++this.lastSeq, tick, type, payload, fate: 'open' });
    else if (this.schemas[type].held) this.held.retry(type, this.tick + 1);
    else this.excess.push({ type, seq: 0, reason: 'TooMany' });
  };

  /** False for an input that would spill too far ahead, or have the relay close us for flooding. */
  private admit(wantedTick: number, payload: Uint8Array): boolean {
    if (!this.seat) return false;
    const { welcome, messages, bytes } = this.seat;
    const { sealedTick } = this.aim;
    const place = placeInput(this.lastPlace, wantedTick, sealedTick + 1, welcome.inputsPerTick);
    if (place.tick > Math.max(wantedTick, sealedTick + welcome.inputLeadTicks)) return false;
    const nowMs = this.clock.now();
    if (!messages.take(1, nowMs) || !bytes.take(payload.length + INPUT_OVERHEAD_BYTES, nowMs)) return false;
    this.lastPlace = place;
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
