import type { FilterSchema } from '../model.js';
import { quote } from '../problems.js';
import { closest } from '../suggest.js';
import type { Entry } from '../yaml/tree.js';
import { describe, textOf } from './reader.js';
import type { Reader } from './reader.js';

export function readFilter(entry: Entry, components: ReadonlySet<string>, reader: Reader): FilterSchema {
  const members = reader.entries(entry, 'Moving: { include: [Position], exclude: [Frozen] }');
  const options = reader.options(members, ['include', 'exclude'], 'in a filter');
  const listedIn = new Map<string, string>();

  const readNames = (list: Entry | undefined): string[] => {
    if (!list || list.value.kind === 'empty') return [];
    return (list.value.kind === 'list' ? list.value.items : [list.value]).map((item) => {
      const name = textOf(item);
      const earlier = listedIn.get(name);
      if (item.kind !== 'scalar') {
        reader.add(
          item,
          `Expected a component's name, not ${describe(item)}.`,
          'Write a list such as [A, B].',
        );
      } else if (!components.has(name)) {
        reader.add(item, `Unknown component ${quote(name)}.`, () => componentHint(name, components));
      } else if (earlier === list.key) {
        reader.add(item, `${quote(name)} is listed twice.`, 'Remove one.');
      } else if (earlier !== undefined) {
        reader.add(
          item,
          `${quote(name)} is both included and excluded, so nothing can match.`,
          'Remove one.',
        );
      }
      listedIn.set(name, list.key);
      return name;
    });
  };
  return { name: entry.key, include: readNames(options.include), exclude: readNames(options.exclude) };
}

function componentHint(name: string, components: ReadonlySet<string>): string {
  if (/[, ]/.test(name)) return 'Write several as a list: [A, B].';
  const match = closest(name, [...components]);
  return match === undefined ? 'Declare it under "components".' : `Did you mean ${quote(match)}?`;
}
