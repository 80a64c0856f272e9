import { parseSchema } from '../../../schema/index.js';
import type { Build } from '../../../ts/network/protocol/index.js';

export const SCHEMA_YAML = `
playerResources:
  Tally: { total: uint32, joins: uint8 }
inputs:
  PlayerJoined: { slot: uint8, playerId: "uint8[16]" }
  PlayerLeft: { slot: uint8, reason: uint8 }
  Round: { $from: server, round: uint8 }
  Move:
    $held: true
    x: { type: float32, min: -1, max: 1 }
  Tap: { count: uint8 }
`;

export const schema = parseSchema(SCHEMA_YAML);
export const Type = { PlayerJoined: 0, PlayerLeft: 1, Round: 2, Move: 3, Tap: 4 } as const;
export const build: Build = { schemaHash: schema.hash, gameVersion: '1', maxEntities: 100, shards: [100] };

export const move = (x: number): Uint8Array => new Uint8Array(Float32Array.of(x).buffer);
