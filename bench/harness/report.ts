import type { Comparison, Figure } from './compare.js';

const round = (value: number): number => Number(value.toPrecision(3));

export function jsonLine({ row, ratio }: Comparison): string {
  return JSON.stringify({ name: row.name, ratio: round(ratio) });
}

/** A Markdown table, aligned so that it also reads well in a terminal. */
export function table(comparisons: readonly Comparison[]): string {
  const header = ['Name', 'Ours', 'Against', 'Ratio', 'Target', 'Spread'];
  const rows = comparisons.map(cellsOf);
  const widths = header.map((title, column) =>
    Math.max(title.length, ...rows.map((row) => row[column].length)),
  );
  return [header, widths.map((width) => '-'.repeat(width)), ...rows]
    .map((cells) => `| ${cells.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`)
    .join('\n');
}

function cellsOf(comparison: Comparison): string[] {
  const { row, ours, others, ratio } = comparison;
  const amount = (figure: Figure): string => `${round(figure.median)} ${row.unit ?? 'µs'}`;
  return [
    row.name,
    amount(ours),
    others.map((other) => `${other.label} ${amount(other)}`).join(', '),
    String(round(ratio)),
    verdict(comparison),
    `${Math.round(Math.max(ours.spread, others[0].spread) * 100)}%`,
  ];
}

function verdict({ row: { target, higherIsBetter }, ratio }: Comparison): string {
  if (target === undefined) return '';
  const met = higherIsBetter ? ratio >= target : ratio <= target;
  return `${higherIsBetter ? '≥' : '≤'} ${target} ${met ? 'met' : 'MISSED'}`;
}
