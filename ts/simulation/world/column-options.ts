import { checkOptionKeys } from '../../../bindings/check-options.js';
import { isReference } from '../../../bindings/columns.js';
import type { KeysOf } from '../../../schema/known-keys.js';
import type { Schema } from '../../../schema/model.js';

/** Checks options that name columns. A component spread into them whole, `...body.unsafe`, may bring others too. */
export function checkColumnOptionKeys<T extends object>(
  owner: string,
  schema: Schema,
  given: T,
  known: NoInfer<KeysOf<T>>,
): void {
  const entries = Object.entries(given);
  const columns = new Set(entries.filter(([, value]) => ArrayBuffer.isView(value)).map(([name]) => name));
  const spread = schema.components
    .map(({ fields }) => fields.filter(({ type }) => !isReference(type)).map(({ name }) => name))
    .filter((names) => names.every((name) => columns.has(name)))
    .flat();
  checkOptionKeys(owner, Object.fromEntries(entries.filter(([name]) => !spread.includes(name))) as T, known);
}
