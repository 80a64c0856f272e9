import { LIMITS, formatCount } from '../limits.js';
import type { FieldSchema, GridSchema } from '../model.js';
import { quote } from '../problems.js';
import type { Entry } from '../yaml/tree.js';
import { isReference } from './field-type.js';
import { textOf } from './reader.js';
import type { Options, Reader } from './reader.js';

export function readGridSize(
  entry: Entry,
  options: Options<'$width' | '$height'>,
  reader: Reader,
): Pick<GridSchema, 'width' | 'height'> {
  const members = entry.value.kind === 'map' ? entry.value.entries : [];
  const [width, height] = (['$width', '$height'] as const).map((key) => {
    // "width: 5" has been reported.
    const lacksDollar = members.some(
      (member) => `$${member.key}` === key && /^\d+$/.test(textOf(member.value)),
    );
    if (!options[key] && !lacksDollar)
      reader.add(
        entry,
        `The grid ${quote(entry.key)} has no ${key.slice(1)}.`,
        `Add "${key}: 256", in cells.`,
      );
    return reader.count(options[key], LIMITS.gridCells) ?? 1;
  });
  if (width * height > LIMITS.gridCells) {
    const message = `${quote(entry.key)} has ${formatCount(width * height)} cells; the limit is ${formatCount(LIMITS.gridCells)}.`;
    reader.add(entry, message, 'Make it smaller, or split it.');
  }
  if (members.every(({ key }) => key.startsWith('$')))
    reader.add(entry, `The grid ${quote(entry.key)} has no fields.`, 'Add one, such as "tile: uint16".');
  return { width, height };
}

/** `flat` is what one declared field of a grid became. */
export function checkLayers(flat: readonly FieldSchema[], at: Entry, reader: Reader): void {
  const misfit = flat.find(({ type, length }) => length !== undefined || isReference(type));
  if (misfit) {
    const message = `A cell holds one number for each field, and ${quote(misfit.name)} is ${misfit.length ? 'an array' : 'a reference'}.`;
    reader.add(at, message, misfit.length ? 'Use a struct, or several fields.' : 'Keep an id in the cell.');
  }
  const replicate = flat.at(0)?.replicate;
  if (replicate?.encoding === 'opaque')
    reader.add(at, `The cells of ${quote(at.key)} cannot be opaque.`, 'Use pod or deltaCompressed.');
  if ((replicate?.owner ?? 'server') !== 'server') {
    const hint = 'Remove "owner", and send an input that a system applies.';
    reader.add(at, `Clients cannot write ${quote(at.key)}, because it is in a grid.`, hint);
  }
}
