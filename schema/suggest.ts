const MAX_LISTED = 16;
const MAX_EDITS = 3;

/** Names the candidate that `word` was probably meant to be, or else lists the candidates. */
export function suggest(word: string, candidates: readonly string[]): string {
  const match = closest(word, candidates);
  if (match !== undefined) return `Did you mean "${match}"?`;
  if (candidates.length === 0) return 'Remove it.';
  const more = candidates.length > MAX_LISTED ? ', …' : '.';
  return `Use one of: ${candidates.slice(0, MAX_LISTED).join(', ')}${more}`;
}

export function closest(word: string, candidates: readonly string[]): string | undefined {
  const typed = word.normalize('NFKC').toLowerCase();
  const mostEdits = Math.min(MAX_EDITS, Math.max(1, Math.floor(typed.length / 3)));
  for (let edits = 0; edits <= mostEdits; edits++) {
    const match = candidates.find((candidate) => isWithin(edits, typed, candidate.toLowerCase()));
    if (match !== undefined) return match;
  }
  return undefined;
}

/** Whether `edits` insertions, deletions, substitutions or swaps of neighbours turn `a[i…]` into `b[j…]`. */
function isWithin(edits: number, a: string, b: string, i = 0, j = 0): boolean {
  if (Math.abs(a.length - i - (b.length - j)) > edits) return false;
  for (; i < a.length && a[i] === b[j]; i++) j++;
  if (i >= a.length || j >= b.length) return true;
  return (
    isWithin(edits - 1, a, b, i + 1, j + 1) ||
    isWithin(edits - 1, a, b, i + 1, j) ||
    isWithin(edits - 1, a, b, i, j + 1) ||
    (a[i] === b[j + 1] && a[i + 1] === b[j] && isWithin(edits - 1, a, b, i + 2, j + 2))
  );
}
