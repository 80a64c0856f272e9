/** Numbers keep NaN and Infinity, and a typed array reads as the array that a page would show for it. */
function describe(value: unknown): string {
  return JSON.stringify(value, (_key, item: unknown) => {
    if (ArrayBuffer.isView(item)) return Array.from(item as Uint8Array);
    return typeof item === 'bigint' || typeof item === 'number' ? `${typeof item} ${item}` : item;
  });
}

/** Runs in Node and in the browser. */
export function assertShown(actual: unknown, shown: unknown): void {
  if (describe(actual) !== describe(shown)) {
    throw new Error(`The page shows ${describe(shown)}, but the value is ${describe(actual)}`);
  }
}
