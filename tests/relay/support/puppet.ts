import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import * as wire from '../../../ts/network/protocol/index.js';
import { chunksOf } from '../../protocol/chunks.js';
import { build, Type } from './schema.js';

export type MessageOf<T> = Extract<wire.RelayMessage, { type: T }>;

const STATE_BYTES = 32;

/**
 * A client that a test works by hand. Its game is a running hash of the sealed log, so two puppets have
 * the same state only if the relay gave them the same log.
 */
export class Puppet implements wire.SocketListener {
  socket: wire.Socket | undefined;
  readonly received: wire.RelayMessage[] = [];
  receivedBytes = 0;
  /** Every entry heard of and not taken back by a `Sync`. */
  entries: wire.LogEntry[] = [];
  state: Uint8Array = new Uint8Array(STATE_BYTES);
  tick = 0;
  /** A puppet that is not awake sends nothing of its own accord. */
  awake = true;
  closeCode: number | undefined;
  /** Whether a planted desync comes back when the log is run again. */
  stubborn = false;
  tamperWithUpload: ((state: Uint8Array) => Uint8Array) | undefined;
  tamperWithTail: ((tail: wire.Stretch) => wire.Stretch) | undefined;

  private seq = 0;
  private syncId = 0;
  private proof: wire.LogProof | undefined;
  private duringSync: wire.Stretch[] | undefined;
  private voteTick = 0;
  private voted: { tick: number; state: Uint8Array } | undefined;
  private readonly transfers = new wire.TransferReceiver({ packedBytes: 2 ** 26, unpackedBytes: 2 ** 26 });

  get welcome(): wire.Welcome {
    return this.last('Welcome') ?? assert.fail(`Not welcomed: ${this.last('Closing')?.message}`);
  }

  get slot(): number {
    return this.welcome.slot;
  }

  get closeReason(): wire.CloseReason | undefined {
    return wire.closeReasonOf(this.closeCode ?? 0);
  }

  /** What a `Hello` needs to carry on. */
  get resumption(): Partial<wire.Hello> {
    const { room, resumeToken, matchId, epoch } = this.welcome;
    return { room, resumeToken, position: { matchId, epoch, sealedTick: this.tick } };
  }

  all<T extends wire.RelayMessage['type']>(type: T): MessageOf<T>[] {
    return this.received.filter((message): message is MessageOf<T> => message.type === type);
  }

  last<T extends wire.RelayMessage['type']>(type: T): MessageOf<T> | undefined {
    return this.received.findLast((message): message is MessageOf<T> => message.type === type);
  }

  entriesOf(type: number): wire.LogEntry[] {
    return this.entries.filter((entry) => entry.type === type).sort(wire.compareEntries);
  }

  send(message: wire.ClientMessage): void {
    this.socket?.send(wire.encodeClientMessage(message));
  }

  hello(overrides: Partial<wire.Hello> = {}): void {
    this.send({ type: 'Hello', build, room: 'room', mayCreate: true, role: 'player', ...overrides });
  }

  /** Returns the input's sequence number. */
  input(tick: number, type: number = Type.Tap, payload: Uint8Array = Uint8Array.of(1)): number {
    this.send({ type: 'Inputs', inputs: [{ seq: ++this.seq, tick, type, payload }] });
    return this.seq;
  }

  /** Plants a desync. */
  corrupt(byte = 1): void {
    this.state = this.state.map((value) => value ^ byte);
  }

  onMessage(bytes: Uint8Array): void {
    const message = wire.decodeRelayMessage(bytes);
    this.receivedBytes += bytes.length;
    this.received.push(message);
    if (message.type === 'Welcome') this.seq = message.lastSeq;
    if (message.type === 'Sync') this.onSync(message);
    if (message.type === 'Chunk') this.onChunk(message);
    if (message.type === 'Bundle') this.onBundle(message);
    if (message.type === 'VoteCall') this.voteTick = message.tick;
    if (message.type === 'CheckpointRequest' && this.awake && this.voted?.tick === message.tick) {
      this.upload('state', message.tick, this.tamperWithUpload?.(this.voted.state) ?? this.voted.state);
    }
    if (message.type === 'TailRequest' && this.awake) this.offerTail(message.afterTick);
  }

  onClose(code: number): void {
    this.closeCode = code;
    this.socket = undefined;
  }

  private onSync({ id, tick, hasState, cause }: wire.Sync): void {
    if (!hasState && tick === 0) this.state = new Uint8Array(STATE_BYTES);
    else if (!hasState) assert.equal(tick, this.tick);
    if (cause === 'rerun' && this.stubborn) this.corrupt();
    this.duringSync = [];
    this.syncId = id;
    this.tick = tick;
    this.entries = this.entries.filter((entry) => entry.tick <= tick);
  }

  private onChunk(chunk: wire.Chunk): void {
    const transfer = this.transfers.push(chunk);
    this.send({ type: 'ChunkReceipt', declined: false });
    if (transfer?.kind === 'state') this.state = wire.unpack(transfer);
    if (transfer?.kind === 'log') this.endSync(wire.decodeStretch(wire.unpack(transfer)));
  }

  private endSync(backlog: wire.Stretch): void {
    const later = this.duringSync ?? [];
    this.duringSync = undefined;
    for (const stretch of [backlog, ...later]) this.onBundle(stretch);
  }

  private onBundle({ entries, sealedTick, proof }: wire.Stretch): void {
    if (this.duringSync) return void this.duringSync.push({ entries, sealedTick, proof });
    assert.ok(
      entries.every((entry) => entry.tick > this.tick),
      'An entry came for a sealed tick',
    );
    this.entries.push(...entries);
    this.proof = proof;
    while (this.tick < sealedTick) this.simulate(++this.tick);
  }

  private simulate(tick: number): void {
    const entries = this.entries.filter((entry) => entry.tick === tick).sort(wire.compareEntries);
    for (const { slot, type, seq, payload } of entries) {
      const hash = createHash('sha256').update(this.state).update(`${tick} ${slot} ${type} ${seq}`);
      this.state = Uint8Array.from(hash.update(payload).digest());
    }
    if (!this.awake) return;
    const { syncId, state } = this;
    if (tick % 7 === 0) this.send({ type: 'Heartbeat' });
    if (tick % this.welcome.hashIntervalTicks === 0) {
      this.send({ type: 'HashReport', syncId, hashes: [{ tick, hash: wire.toHex(state.subarray(0, 8)) }] });
    }
    if (tick !== this.voteTick) return;
    this.voted = { tick, state };
    this.send({ type: 'Vote', syncId, tick, digest: wire.checkpointDigest(state) });
  }

  private offerTail(afterTick: number): void {
    const entries = this.entries.filter(({ tick }) => tick > afterTick && tick <= this.tick);
    const tail: wire.Stretch = { sealedTick: this.tick, entries, proof: this.proof };
    this.upload('log', afterTick, wire.encodeStretch(this.tamperWithTail?.(tail) ?? tail));
  }

  private upload(kind: wire.TransferKind, tick: number, bytes: Uint8Array): void {
    for (const chunk of chunksOf(wire.pack(kind, tick, bytes))) this.send(chunk);
  }
}

export function assertAgree(...puppets: Puppet[]): void {
  const views = puppets.map(({ tick, state }) => `${tick} ${wire.toHex(state)}`);
  assert.deepEqual(views, Array(puppets.length).fill(views[0]));
}
