// Reading and writing C's values where speed does not matter.

/** A C string, which may be a game's and so any UTF-8. */
export function textAt(buffer: ArrayBuffer, address: number): string {
  const rest = new Uint8Array(buffer, address);
  return new TextDecoder().decode(rest.subarray(0, rest.indexOf(0)));
}

export function wordAt(buffer: ArrayBuffer, address: number): number {
  return new DataView(buffer).getUint32(address, true);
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
