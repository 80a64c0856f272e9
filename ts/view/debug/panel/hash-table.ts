import type { HashRow } from '../../../index.js';
import { Table, type Row } from '../ui/table.js';

const NEWEST_SHOWN = 4;
const MISMATCHES_KEPT = 3;
const DIGITS_SHOWN = 8;

function verdictOf({ agreedHash, agreeing, differing, tie }: HashRow): string {
  const slots = differing.map(({ slot }) => slot).join(', ');
  if (differing.length > 0) return tie ? `a tie: player ${slots} yields` : `player ${slots} differs`;
  return agreedHash === undefined ? 'waiting' : `${agreeing.length} agree`;
}

function toRow(row: HashRow): Row {
  const short = (hash = '–'): string => hash.slice(0, DIGITS_SHOWN);
  return {
    cells: [String(row.tick), short(row.hash), short(row.agreedHash), verdictOf(row)],
    className: row.differing.length > 0 ? 'bad' : row.agreedHash === undefined ? 'dim' : '',
  };
}

/** The newest hashes. A mismatch stays in view, in red, after it has been repaired. */
export class HashTable {
  private readonly table = new Table('hashes', ['tick', 'here', 'agreed', 'verdict']);
  readonly node = this.table.node;
  private readonly mismatches = new Map<number, HashRow>();

  /** Notes the mismatches, which the provider keeps only for a while. */
  note(rows: readonly HashRow[]): void {
    for (const row of rows) if (row.differing.length > 0) this.mismatches.set(row.tick, row);
    for (const tick of [...this.mismatches.keys()].sort((a, b) => b - a).slice(MISMATCHES_KEPT))
      this.mismatches.delete(tick);
  }

  show(rows: readonly HashRow[]): void {
    this.note(rows);
    const shown = new Map([
      ...this.mismatches,
      ...rows.slice(-NEWEST_SHOWN).map((row) => [row.tick, row] as const),
    ]);
    this.table.show([...shown.values()].sort((a, b) => b.tick - a.tick).map(toRow));
  }
}
