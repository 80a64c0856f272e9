// Reading and writing C's values where speed does not matter.

/** A C string, which may be a game's and so any UTF-8. */
export function textAt(buffer: ArrayBuffer, address: number): string {
  const rest = new Uint8Array(buffer, address);
  return new TextDecoder().decode(rest.subarray(0, rest.indexOf(0)));
}

/** Gives a function that reads a 32-bit field of the struct at `address`, by its offset. */
export function wordsOf(buffer: ArrayBuffer, address: number): (offset: number) => number {
  const view = new DataView(buffer, address);
  return (offset) => view.getUint32(offset, true);
}

/** Sets 32-bit fields of the struct at `address`, each given by its offset. */
export function setWords(
  buffer: ArrayBuffer,
  address: number,
  fields: Readonly<Record<number, number>>,
): void {
  const view = new DataView(buffer, address);
  for (const [offset, value] of Object.entries(fields)) view.setUint32(Number(offset), value, true);
}

/** The member of a C enum that has a value. */
export function nameIn<Name extends string>(members: Readonly<Record<Name, number>>, value: number): Name {
  return (Object.keys(members) as Name[]).find((name) => members[name] === value)!;
}

/** Unsigned LEB128. */
export function varint(value: number): number[] {
  return value < 0x80 ? [value] : [(value & 0x7f) | 0x80, ...varint(value >>> 7)];
}
