import { LIMITS } from '../limits.js';
import { quote } from '../problems.js';
import type { Entry } from '../yaml/tree.js';
import { IDENTIFIER } from './names.js';
import { describe } from './reader.js';
import type { Reader } from './reader.js';

/** Reads `renamedFrom` for the records of state, or for the fields of one, so that a stored name has one heir. */
export class FormerNames {
  private readonly heirs = new Map<string, string>();

  constructor(
    private readonly reader: Reader,
    private readonly presentNames: readonly string[],
  ) {}

  read(heir: string, entry: Entry | undefined): string[] | undefined {
    if (!entry) return undefined;
    const items = entry.value.kind === 'list' ? entry.value.items : [entry.value];
    if (items.length > LIMITS.formerNames) {
      const message = `${quote(heir)} has ${items.length} former names; the limit is ${LIMITS.formerNames}.`;
      this.reader.add(entry, message, 'Keep those that stored snapshots have.');
    }
    return items.map((item) => {
      const name = item.kind === 'scalar' && typeof item.value === 'string' ? item.value : '';
      const rival = this.heirs.get(name);
      if (!IDENTIFIER.test(name)) {
        const hint = 'Write the former name alone, or a list of them.';
        this.reader.add(item, `${quote(entry.key)} is ${describe(item)}, which is not a name.`, hint);
      } else if (this.presentNames.includes(name)) {
        const hint = 'A snapshot could mean either, so give that one a name that was never used.';
        this.reader.add(item, `${quote(name)} is still in the schema.`, hint);
      } else if (rival !== undefined) {
        this.reader.add(item, `${quote(name)} is already a former name of ${quote(rival)}.`, 'Remove one.');
      }
      this.heirs.set(name, heir);
      return name;
    });
  }
}
