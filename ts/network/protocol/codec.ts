/** A message is one type byte, its place in a table below, and then its fields. `Hello`, `Enqueue` and `Closing` keep their places in every version. */
import { MAX_DATA_ITEMS } from '../../simulation/data/encoding.js';
import { ByteReader, ByteWriter, ProtocolError } from './bytes.js';
import type { Build, ClientMessage, LogPosition, ProposedInput } from './client-messages.js';
import {
  CHANNELS,
  CLOSE_REASONS,
  INPUT_REFUSALS,
  MAX_CHUNK_BYTES,
  MAX_HASHES_PER_MESSAGE,
  MAX_INPUTS_PER_MESSAGE,
  MAX_NAME_BYTES,
  MAX_PAYLOAD_BYTES,
  MAX_RESULT_BYTES,
  MAX_SIGNAL_BYTES,
  MAX_TICK,
  MAX_TICKET_BYTES,
  PROTOCOL_MAGIC,
  PROTOCOL_VERSION,
  ROLES,
  SYNC_CAUSES,
  TRANSFER_KINDS,
} from './constants.js';
import {
  blob,
  blobView,
  bool,
  type Field,
  finite,
  fixedBytes,
  hex,
  int,
  list,
  oneOf,
  optional,
  prose,
  struct,
  text,
  uint,
  uintUpTo,
} from './fields.js';
import { lobbyNotices, lobbyRequests, propertyPatch, type Table } from './lobby-messages.js';
import type { Bundle, RelayMessage } from './relay-messages.js';
import { stretchField } from './stretch-field.js';

/** The peer speaks another version of the protocol. */
export class ProtocolVersionError extends ProtocolError {
  override readonly name = 'ProtocolVersionError';

  constructor(readonly version: number) {
    super(`The client speaks protocol version ${version}, and the relay version ${PROTOCOL_VERSION}`);
  }
}

const MAX_SLOTS = 256;
const MAX_SHARDS = 4096;
const MAX_RELAY_URLS = 16;
const MAX_EXTENSION_BYTES = 64 * 1024 * 1024;

const name = text(MAX_NAME_BYTES);
const url = text(2048);
const hash = hex(8);
const id = hex(16);
const ticket = optional(text(MAX_TICKET_BYTES));
const slots = list(int, MAX_SLOTS);
const build = struct<Build>({
  schemaHash: hash,
  gameVersion: name,
  rulesId: optional(hash),
  dataHashes: optional(list(struct({ name, hash }), MAX_DATA_ITEMS)),
  someData: optional(bool),
  maxEntities: uint,
  shards: list(uint, MAX_SHARDS),
});
const input = struct<ProposedInput>({
  seq: uint,
  tick: uint,
  type: uint,
  payload: blob(MAX_PAYLOAD_BYTES),
  slot: optional(uint),
});

const bundle: Field<Omit<Bundle, 'type'>> = {
  write(writer, value) {
    stretchField.write(writer, value);
    writer.varint(value.start);
  },
  read: (reader) => Object.assign(stretchField.read(reader), { start: reader.varint() }),
};

/** Puts the magic number and version first, where every version can find them. */
function opening<T>(body: Field<T>): Field<T> {
  return {
    write(writer, value) {
      writer.bytes(PROTOCOL_MAGIC);
      writer.varint(PROTOCOL_VERSION);
      body.write(writer, value);
    },
    read(reader) {
      if (PROTOCOL_MAGIC.some((byte) => byte !== reader.byte()))
        throw new ProtocolError('Not a Retick client');
      const version = reader.varint();
      if (version !== PROTOCOL_VERSION) throw new ProtocolVersionError(version);
      return body.read(reader);
    },
  };
}

const bothWays: Pick<Table<ClientMessage>, 'Chunk' | 'ChunkReceipt' | 'LaneSignal' | 'Extension'> = {
  Chunk: struct({
    kind: oneOf(TRANSFER_KINDS),
    tick: uint,
    unpackedBytes: uint,
    packedBytes: uint,
    offset: uint,
    data: blob(MAX_CHUNK_BYTES),
  }),
  ChunkReceipt: struct({ declined: bool }),
  LaneSignal: struct({ lane: uint, text: text(MAX_SIGNAL_BYTES) }),
  Extension: struct({ channel: oneOf(CHANNELS), data: blobView(MAX_EXTENSION_BYTES) }),
};

const clientTable: Table<ClientMessage> = {
  Hello: opening(
    struct({
      build,
      room: name,
      mayCreate: bool,
      role: oneOf(ROLES),
      ticket,
      resumeToken: optional(name),
      position: optional(struct<LogPosition>({ matchId: id, epoch: uint, sealedTick: uint })),
      partial: optional(struct({ tick: uint, heldBytes: uint })),
      sawEnd: optional(bool),
      hasSetup: optional(bool),
      dataOffer: optional(struct({ names: list(name, MAX_DATA_ITEMS), bytes: uint })),
      heldDataBytes: optional(uint),
      properties: optional(propertyPatch),
      roomProperties: optional(propertyPatch),
      public: optional(bool),
    }),
  ),
  Enqueue: opening(struct({ build, mode: name, rating: optional(finite), ticket, replica: optional(bool) })),
  ...bothWays,
  Ping: struct({ clientTimeMs: finite }),
  Heartbeat: struct({}),
  Inputs: struct({ inputs: list(input, MAX_INPUTS_PER_MESSAGE) }),
  HashReport: struct({ syncId: uint, hashes: list(struct({ tick: uint, hash }), MAX_HASHES_PER_MESSAGE) }),
  Vote: struct({ syncId: uint, tick: uint, digest: hex(32) }),
  ReloadRequest: struct({}),
  Failure: struct({ tick: uint, system: prose(MAX_NAME_BYTES), message: prose(1024) }),
  Ready: struct({ ready: bool }),
  Rematch: struct({}),
  Leave: struct({}),
  SetUp: struct({ firstTick: uintUpTo(MAX_TICK) }),
  ...lobbyRequests,
  ListRooms: opening(struct({ schemaHash: hash })),
  AddPlayer: struct({ id: uint, ticket, playerId: optional(id), properties: optional(propertyPatch) }),
  RemovePlayer: struct({ id: uint }),
};

const relayTable: Table<RelayMessage> = {
  Closing: struct({ reason: oneOf(CLOSE_REASONS), message: prose(1024) }),
  Welcome: struct({
    room: name,
    matchId: id,
    epoch: uint,
    seed: fixedBytes(16),
    fps: finite,
    maxPlayers: uint,
    slot: int,
    playerId: id,
    resumeToken: name,
    resumed: bool,
    joinTick: uint,
    lastSeq: uint,
    lobby: bool,
    firstTick: optional(uint),
    roomTimeMs: optional(finite),
    hashIntervalTicks: uint,
    inputsPerTick: uint,
    inputLeadTicks: uint,
    messagesPerSecond: finite,
    bytesPerSecond: finite,
    offersLane: bool,
    dataDigest: optional(hash),
    relayUrls: list(url, MAX_RELAY_URLS),
  }),
  ...bothWays,
  Sync: struct({ id: uint, cause: oneOf(SYNC_CAUSES), tick: uint, hasState: bool, position: uint }),
  Bundle: bundle,
  InputRefused: struct({ seq: uint, inputType: uint, reason: oneOf(INPUT_REFUSALS) }),
  Pong: struct({
    clientTimeMs: finite,
    roomTimeMs: optional(finite),
    checkpointTick: uint,
    unvouched: optional(bool),
  }),
  HashVerdict: struct({
    tick: uint,
    hash,
    agreeing: slots,
    tie: bool,
    differing: list(struct({ slot: int, hash }), MAX_SLOTS),
  }),
  VoteCall: struct({ tick: uint }),
  CheckpointRequest: struct({ tick: uint, heldBytes: uint }),
  TailRequest: struct({ afterTick: uint }),
  DataRequest: struct({}),
  Redirect: struct({ url }),
  Lobby: struct({ minPlayers: uint, players: list(struct({ slot: int, ready: bool }), MAX_SLOTS) }),
  Start: struct({ firstTick: uint, roomTimeMs: finite }),
  MatchEnded: struct({ tick: uint, resultJson: text(MAX_RESULT_BYTES) }),
  RematchStatus: struct({ slots, needed: uint }),
  Queued: struct({ waiting: uint, minPlayers: uint, maxPlayers: uint }),
  Matched: struct({ room: name, resumeToken: name }),
  Nudge: struct({}),
  ...lobbyNotices,
  PlayerAdded: struct({ id: uint, slot: uintUpTo(MAX_SLOTS), playerId: id, joinTick: uint, lastSeq: uint }),
  PlayerRemoved: struct({ id: uint, reason: oneOf(CLOSE_REASONS), message: prose(1024) }),
};

class MessageCodec<M extends { type: string }> {
  private readonly writer = new ByteWriter();
  private readonly types: string[];
  private readonly bodies: Field<object>[];

  constructor(table: Table<M>) {
    this.types = Object.keys(table);
    this.bodies = Object.values(table);
  }

  encode(message: M): Uint8Array {
    const index = this.types.indexOf(message.type);
    this.writer.reset();
    this.writer.byte(index);
    this.bodies[index].write(this.writer, message);
    return this.writer.finish();
  }

  decode(bytes: Uint8Array): M {
    const reader = new ByteReader(bytes);
    const index = reader.byte();
    if (index >= this.types.length) throw new ProtocolError(`Unknown message type ${index}`);
    const message = this.bodies[index].read(reader) as { type: string };
    message.type = this.types[index];
    if (reader.remaining > 0)
      throw new ProtocolError(`${reader.remaining} stray bytes follow ${message.type}`);
    return message as M;
  }
}

const clientCodec = new MessageCodec<ClientMessage>(clientTable);
const relayCodec = new MessageCodec<RelayMessage>(relayTable);

export function encodeClientMessage(message: ClientMessage): Uint8Array {
  return clientCodec.encode(message);
}

export function decodeClientMessage(bytes: Uint8Array): ClientMessage {
  return clientCodec.decode(bytes);
}

export function encodeRelayMessage(message: RelayMessage): Uint8Array {
  return relayCodec.encode(message);
}

export function decodeRelayMessage(bytes: Uint8Array): RelayMessage {
  return relayCodec.decode(bytes);
}
