import type { NumberArray } from '../../../bindings/columns.js';

function isNumberArray(value: unknown): value is NumberArray {
  return ArrayBuffer.isView(value) && !(value instanceof DataView);
}

function isPlain(value: unknown): value is Record<string, unknown> {
  if (typeof value !== 'object' || value === null) return false;
  return Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype;
}

/** Copies arrays and plain objects, and keeps whatever else they hold. A reference to an ancestor is kept too. */
export function copyContents<Value>(value: Value, ancestors: readonly unknown[] = []): Value {
  if (isNumberArray(value)) return value.slice() as Value;
  if (!isPlain(value) || ancestors.includes(value)) return value;
  const path = [...ancestors, value];
  if (Array.isArray(value)) return value.map((item: unknown) => copyContents(item, path)) as Value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, copyContents(item, path)]),
  ) as Value;
}

export function haveEqualContents(a: unknown, b: unknown): boolean {
  if (Object.is(a, b)) return true;
  if (isNumberArray(a) && isNumberArray(b))
    return (
      a.constructor === b.constructor && a.length === b.length && a.every((item, i) => Object.is(item, b[i]))
    );
  if (!isPlain(a) || !isPlain(b) || a.constructor !== b.constructor) return false;
  const keys = Object.keys(a);
  return (
    keys.length === Object.keys(b).length &&
    keys.every((key) => key in b && haveEqualContents(a[key], b[key]))
  );
}
