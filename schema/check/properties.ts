import { isPartOf } from '../members.js';
import { PROPERTY_OWNERS } from '../model.js';
import type { FieldSchema, InputSchema } from '../model.js';
import { quote } from '../problems.js';
import type { Entry } from '../yaml/tree.js';
import type { Options, Reader } from './reader.js';

/** Comes first in a player's properties, and says whose they are. */
export const SLOT_FIELD: FieldSchema = { name: 'slot', type: 'uint8' };

/** Checks the inputs that are marked `$properties`. */
export class PropertyInputs {
  private readonly names = new Map<string, string>();

  constructor(private readonly reader: Reader) {}

  /** Whose properties the input is, if anyone's. */
  read(
    entry: Entry,
    options: Options<'$properties' | '$from'>,
    fields: readonly FieldSchema[],
  ): InputSchema['properties'] {
    const { reader } = this;
    const owner = reader.choice(options.$properties, PROPERTY_OWNERS);
    if (!owner) return undefined;
    const first = this.names.get(owner);
    if (first === undefined) this.names.set(owner, entry.key);
    else
      reader.add(
        entry,
        `${quote(first)} already holds the ${owner}'s properties.`,
        'Move these fields there.',
      );
    if (options.$from)
      reader.add(options.$from, '"$from" cannot be combined with "$properties".', 'Remove "$from".');

    for (const member of entry.value.kind === 'map' ? entry.value.entries : []) {
      if (owner === 'player' && member.key === SLOT_FIELD.name)
        reader.add(member, `"slot" is generated for ${quote(entry.key)}.`, 'Rename or remove it.');
      if (fields.some((field) => isPartOf(field, member.key) && field.type === 'entity'))
        reader.add(member, 'A property cannot hold an entity, since a lobby has none.', 'Use a number.');
    }
    return owner;
  }
}
