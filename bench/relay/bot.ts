import { parseSchema } from '../../schema/index.js';
import { ByteReader } from '../../ts/network/protocol/bytes.js';
import * as wire from '../../ts/network/protocol/index.js';

export const PLAYERS = 8;
export const FPS = 60;
export const schema = parseSchema('inputs: { Move: { $held: true, x: float32, y: float32 } }');

const build: wire.Build = { schemaHash: schema.hash, gameVersion: '', maxEntities: 1000, shards: [1000] };
export const BUNDLE_TYPE = wire.encodeRelayMessage({
  type: 'Bundle',
  start: 0,
  sealedTick: 0,
  entries: [],
})[0];
const HEARTBEAT = wire.encodeClientMessage({ type: 'Heartbeat' });
/** After the tick: a count, and a position that soon takes two bytes. */
const BUNDLE_OVERHEAD_BYTES = 3;
const TICKS_PER_CHANGE = FPS / 4;
const INPUT_LEAD_TICKS = 6;

/** 32 KB that compress about fourfold, as a small game's state does. */
const STATE = Uint8Array.from({ length: 32_768 }, (_, i) =>
  i % 4 === 0 ? Math.imul(i, i * 2_654_435) >>> 24 : 0,
);
const STATE_DIGEST = wire.checkpointDigest(STATE);
const PACKED_STATE = wire.pack('state', 0, STATE);

export class Tally {
  bundles = 0;
  inputsSent = 0;
  /** What bundles held besides their headers. */
  inputBytesReceived = 0;
  refusals = 0;
}

/** Sends what a real client does that changes a held input four times a second, and simulates nothing. */
export class Bot {
  private tick = -1;
  private seq = 0;
  private readonly uploads = new wire.BulkSender(wire.systemClock, (chunk) => this.say(chunk));

  constructor(
    private readonly send: (bytes: Uint8Array) => void,
    private readonly index: number,
    private readonly tally: Tally,
  ) {}

  hello(): void {
    const room = `${Math.floor(this.index / PLAYERS)}`;
    this.say({ type: 'Hello', build, room, mayCreate: true, role: 'player' });
  }

  onMessage(bytes: Uint8Array): void {
    if (bytes[0] === BUNDLE_TYPE) return this.onBundle(bytes);
    const message = wire.decodeRelayMessage(bytes);
    if (message.type === 'VoteCall')
      this.say({ type: 'Vote', syncId: 1, tick: message.tick, digest: STATE_DIGEST });
    if (message.type === 'CheckpointRequest') {
      this.uploads.queue({ ...PACKED_STATE, tick: message.tick });
    }
    if (message.type === 'Chunk') this.say({ type: 'ChunkReceipt', declined: false });
    if (message.type === 'ChunkReceipt') this.uploads.onAcknowledged(message.declined);
    if (message.type === 'Closing' || message.type === 'InputRefused') this.tally.refusals++;
  }

  private onBundle(bytes: Uint8Array): void {
    const reader = new ByteReader(bytes);
    reader.byte();
    const sealedTick = reader.varint();
    this.tally.bundles++;
    this.tally.inputBytesReceived += reader.remaining - BUNDLE_OVERHEAD_BYTES;
    if (this.tick < 0) this.tick = sealedTick;
    while (this.tick < sealedTick) this.act(++this.tick);
  }

  private act(tick: number): void {
    const phase = (tick + this.index * 2) % TICKS_PER_CHANGE;
    if (phase === 0) {
      const payload = new Uint8Array(Float32Array.of(Math.sin(tick), Math.cos(tick)).buffer);
      this.say({
        type: 'Inputs',
        inputs: [{ seq: ++this.seq, tick: tick + INPUT_LEAD_TICKS, type: 0, payload }],
      });
      this.tally.inputsSent++;
    }
    if (phase === 8) this.send(HEARTBEAT);
    if (tick % FPS === 0)
      this.say({ type: 'HashReport', syncId: 1, hashes: [{ tick, hash: STATE_DIGEST.slice(0, 16) }] });
    if ((tick + this.index * 7) % FPS === 0) this.say({ type: 'Ping', clientTimeMs: tick });
  }

  private say(message: wire.ClientMessage): void {
    this.send(wire.encodeClientMessage(message));
  }
}
