// The part of a save's notes that needs no relay to read.
import { hexToBytes } from '@noble/hashes/utils.js';
import type { Schema } from '../../../schema/model.js';
import { SERVER_SLOT } from '../../simulation/inputs/log-entry.js';
import type { PropertyPayloads } from '../../simulation/inputs/properties.js';
import { InputTranslator } from '../replication/input-translator.js';
import {
  decodeJson,
  integerIn,
  isBoolean,
  isText,
  listOf,
  matches,
  objectWith,
  optional,
} from './json-record.js';
import { uint32At } from './record-file.js';
import type { Replay } from './replay.js';

/** Properties are in hex. */
interface NotedProperties {
  readonly properties?: string;
  readonly seats: readonly { readonly slot: number; readonly properties?: string }[];
}

const isId = matches(/^[0-9a-f]{32}$/);
const isPayload = optional(matches(/^(?:[0-9a-f]{2})*$/));
const isNotes = objectWith({
  code: isText,
  matchId: isId,
  ended: isBoolean,
  properties: isPayload,
  isPublic: optional(isBoolean),
  solePlayer: optional((value) => value === false || isId(value)),
  seats: listOf(
    objectWith({ slot: integerIn(0, SERVER_SLOT - 1), playerId: optional(isId), properties: isPayload }),
  ),
});

/** Gives the JSON, and the bytes of `ctx.data` after it. */
export function splitNotes(body: Uint8Array): [notes: NotedProperties, data: Uint8Array] {
  const jsonEnd = 4 + uint32At(body, 0);
  return [
    decodeJson(body.subarray(4, jsonEnd), isNotes, 'first part') as NotedProperties,
    body.subarray(jsonEnd),
  ];
}

/** In the terms of `schema`. A replay that is no save has none but those in its log. */
export function notedProperties({ roomNotes, schema: saved }: Replay, schema: Schema): PropertyPayloads {
  const payloads = new Map<number, Uint8Array>();
  if (!roomNotes) return payloads;
  const [{ properties, seats }] = splitNotes(roomNotes);
  const translator = new InputTranslator(saved, schema);
  for (const { slot, properties: hex } of [...seats, { slot: SERVER_SLOT, properties }]) {
    const payload = hex && translator.properties(slot === SERVER_SLOT ? 'room' : 'player', hexToBytes(hex));
    if (payload) payloads.set(slot, payload);
  }
  return payloads;
}
