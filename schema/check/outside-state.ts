// State that a game or a library keeps for itself. The core holds its bytes as a table of words.
import { LIMITS } from '../limits.js';
import { LIBRARY, type TableSchema } from '../model.js';
import { quote } from '../problems.js';
import type { Entry } from '../yaml/tree.js';
import { compact, describe, type Reader, textOf } from './reader.js';

export function readOutsideState(entry: Entry, reader: Reader): TableSchema {
  const members = reader.entries(entry, `${entry.key}: { $reserve: 65536 }`);
  const options = reader.options(members, ['$reserve', '$library'], 'in outsideState');
  if (!members.some(({ key }) => key.endsWith('reserve'))) {
    const hint = 'Add the most bytes that it may save, such as "$reserve: 65536".';
    reader.add(entry, `The outside state ${quote(entry.key)} has no reserve.`, hint);
  }
  const bytes = reader.count(options.$reserve, LIMITS.outsideBytes) ?? 1;
  const library = options.$library && LIBRARY.exec(textOf(options.$library.value));
  if (options.$library && !library) {
    const { value } = options.$library;
    reader.add(
      value,
      `"$library" cannot be ${describe(value)}.`,
      'Write a name and a version, as in market@2.1.',
    );
  }
  // With the version in the field's name, a snapshot's rules keep the bytes of another version out.
  const name = library ? `bytes_${library[1].replace(/[.-]/g, '_')}` : 'bytes';
  return {
    name: entry.key,
    fields: [{ name, type: 'uint32' }],
    reserve: 1 + Math.ceil(bytes / 4),
    outside: compact({ library: library?.[0] }),
  };
}
