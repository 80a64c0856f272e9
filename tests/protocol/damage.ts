import fc from 'fast-check';

/** One of `originals` with a few bytes changed, added or cut off. */
export function damaged(originals: readonly Uint8Array[]): fc.Arbitrary<Uint8Array> {
  const edit = fc.tuple(fc.constantFrom('set', 'set', 'insert', 'cut'), fc.nat(), fc.nat(255));
  return fc
    .tuple(fc.constantFrom(...originals), fc.array(edit, { maxLength: 3 }))
    .map(([original, edits]) => {
      const bytes = [...original];
      for (const [kind, position, value] of edits) {
        const at = position % (bytes.length + 1);
        if (kind === 'cut') bytes.length = at;
        else bytes.splice(at, kind === 'set' ? 1 : 0, value);
      }
      return Uint8Array.from(bytes);
    });
}
