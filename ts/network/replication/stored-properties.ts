// Properties are not state, so a snapshot holds them in an entry of their own, with the declarations that name them.
import { bytesToHex, hexToBytes } from '@noble/hashes/utils.js';
import { strFromU8, strToU8 } from 'fflate';
import { RetickError } from '../../../bindings/errors.js';
import type { Schema } from '../../../schema/model.js';
import { SERVER_SLOT } from '../../simulation/inputs/log-entry.js';
import type { PropertyPayloads } from '../../simulation/inputs/properties.js';
import { InputTranslator } from './input-translator.js';

export const PROPERTIES_ENTRY = '$properties';

interface StoredProperties extends Pick<Schema, 'enums' | 'inputs'> {
  readonly payloads: readonly [slot: number, hex: string][];
}

const NO_STATE = { hash: '', components: [], singletons: [], playerResources: [], signals: [], filters: [] };

export function encodeProperties(schema: Schema, payloads: PropertyPayloads): Uint8Array {
  const inputs = schema.inputs.filter(({ properties }) => properties);
  const used = inputs.flatMap(({ fields }) => fields.map((field) => field.enum?.name));
  const stored: StoredProperties = {
    enums: schema.enums?.filter(({ name }) => used.includes(name)),
    inputs,
    payloads: [...payloads].sort(([a], [b]) => a - b).map(([slot, payload]) => [slot, bytesToHex(payload)]),
  };
  return strToU8(JSON.stringify(stored));
}

/** In the terms of `schema`, and not sanitised. Throws if they would lose values that are not among `dropped`. */
export function decodeProperties(
  bytes: Uint8Array,
  schema: Schema,
  dropped: readonly string[],
): { payloads: PropertyPayloads; losses: string[] } {
  const payloads = new Map<number, Uint8Array>();
  if (bytes.length === 0) return { payloads, losses: [] };
  let translator;
  try {
    const { enums, inputs, payloads: stored } = JSON.parse(strFromU8(bytes)) as StoredProperties;
    translator = new InputTranslator({ ...NO_STATE, enums, inputs }, schema);
    for (const [slot, hex] of stored) {
      if (!Number.isInteger(slot) || slot < 0 || slot > SERVER_SLOT) throw new RangeError('No such slot.');
      const payload = translator.properties(slot === SERVER_SLOT ? 'room' : 'player', hexToBytes(hex));
      if (payload) payloads.set(slot, payload);
    }
  } catch (cause) {
    throw new RetickError('SnapshotDamaged', "The snapshot's properties are damaged.", { cause });
  }
  translator.approve(dropped);
  return { payloads, losses: [...translator.losses] };
}
