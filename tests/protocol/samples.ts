import { type ClientMessage, Control, type RelayMessage } from '../../ts/network/protocol/index.js';

type OneOfEach<M extends { type: string }> = { [T in M['type']]: Omit<Extract<M, { type: T }>, 'type'> };

function listed<M extends { type: string }>(bodies: OneOfEach<M>): M[] {
  return Object.entries<object>(bodies).map(([type, body]) => ({ type, ...body }) as M);
}

const hash = '0123456789abcdef';
const id = hash.repeat(2);
const build = {
  schemaHash: hash,
  gameVersion: '1.2 ß',
  rulesId: hash,
  dataHashes: [{ name: 'level', hash }],
  someData: false,
  maxEntities: 1000,
  shards: [400, 600],
};
const data = Uint8Array.of(1, 2, 3);
const bothWays = {
  Chunk: { kind: 'state', tick: 600, unpackedBytes: 9, packedBytes: 3, offset: 0, data },
  ChunkReceipt: { declined: true },
  LaneSignal: { lane: 1, text: 'v=0' },
  Extension: { channel: 'desync', data },
} as const;

export const CLIENT_SAMPLES = listed<ClientMessage>({
  Hello: {
    build,
    room: 'room',
    mayCreate: true,
    role: 'spectator',
    ticket: 'a.b.c',
    resumeToken: id,
    position: { matchId: id, epoch: 2, sealedTick: 70_000 },
    partial: { tick: 600, heldBytes: 4096 },
    sawEnd: false,
    hasSetup: true,
    public: true,
    dataOffer: { names: ['level'], bytes: 70_000 },
    heldDataBytes: 2048,
    properties: { fields: [1, 2], payload: data },
  },
  Enqueue: { build, mode: 'duel', rating: 1500.5 },
  ...bothWays,
  Ping: { clientTimeMs: 12.25 },
  Heartbeat: {},
  Inputs: {
    inputs: [
      { seq: 1, tick: 7, type: 4, payload: Uint8Array.of(9) },
      { seq: 2 ** 32 - 1, tick: 9, type: 3, payload: data, slot: 2 },
    ],
  },
  HashReport: { syncId: 1, hashes: [{ tick: 60, hash }] },
  Vote: { syncId: 1, tick: 60, digest: id.repeat(2) },
  ReloadRequest: {},
  Failure: { tick: 5, system: 'Physics', message: 'Oops' },
  Ready: { ready: true },
  Rematch: {},
  Leave: {},
  ListRooms: { schemaHash: hash },
  AddPlayer: { id: 1, ticket: 'a.b.c', playerId: id, properties: { fields: [1], payload: data } },
  RemovePlayer: { id: 1 },
  SetProperties: { owner: 'room', fields: [0], payload: data },
  Say: { text: 'gg ß' },
  SetUp: { firstTick: 312 },
});

export const RELAY_SAMPLES = listed<RelayMessage>({
  Closing: { reason: 'RoomFull', message: 'Full.' },
  Welcome: {
    room: 'room',
    matchId: id,
    epoch: 1,
    seed: new Uint8Array(16).fill(5),
    fps: 60,
    maxPlayers: 8,
    slot: -1,
    playerId: id,
    resumeToken: id,
    resumed: false,
    joinTick: 1,
    lastSeq: 300,
    lobby: false,
    firstTick: 0,
    roomTimeMs: -0.5,
    hashIntervalTicks: 60,
    inputsPerTick: 8,
    inputLeadTicks: 128,
    messagesPerSecond: 1000,
    bytesPerSecond: 262_144,
    offersLane: true,
    relayUrls: ['wss://b.example'],
  },
  ...bothWays,
  Sync: { id: 1, cause: 'repair', tick: 600, hasState: true, position: 17 },
  Bundle: {
    start: 17,
    sealedTick: 1000,
    entries: [
      { tick: 999, slot: 255, type: 0, seq: 1, payload: data },
      { tick: 1100, slot: 3, type: Control.Leave, seq: 0, payload: new Uint8Array(0) },
    ],
    proof: { epoch: 2, storedTick: 900, mac: new Uint8Array(16).fill(7) },
  },
  InputRefused: { seq: 4, inputType: 2, reason: 'Hook' },
  Pong: { clientTimeMs: 12.25, checkpointTick: 600, unvouched: true },
  HashVerdict: { tick: 60, hash, agreeing: [0, 2], tie: false, differing: [{ slot: 1, hash }] },
  VoteCall: { tick: 600 },
  CheckpointRequest: { tick: 600, heldBytes: 0 },
  TailRequest: { afterTick: 900 },
  DataRequest: {},
  Redirect: { url: 'wss://b.example' },
  Lobby: { minPlayers: 2, players: [{ slot: 0, ready: true }] },
  Nudge: {},
  RoomList: {
    rooms: [
      {
        room: 'room',
        players: 1,
        maxPlayers: 4,
        started: false,
        joinable: true,
        gameVersion: '1',
        properties: data,
      },
    ],
  },
  PlayerAdded: { id: 1, slot: 2, playerId: id, joinTick: 40, lastSeq: 3 },
  PlayerRemoved: { id: 1, reason: 'Kicked', message: 'Out.' },
  Properties: { hostSlot: -1, slots: [0, 2], room: data, players: [data] },
  Said: { text: 'gg ß', from: 'player', slot: 1, playerId: id },
  RequestRefused: { request: 'message', reason: 'Hook', message: 'No.' },
  Start: { firstTick: 312, roomTimeMs: -1000 },
  MatchEnded: { tick: 5000, resultJson: '{"winner":1}' },
  RematchStatus: { slots: [1], needed: 2 },
  Queued: { waiting: 1, minPlayers: 2, maxPlayers: 4 },
  Matched: { room: 'room', resumeToken: id },
});
