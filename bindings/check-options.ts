import { describeUnknownKey, type KeysOf } from '../schema/known-keys.js';
import { RetickError } from './errors.js';

/** Refuses a key that nothing would read, since a misspelt option leaves its default in force. */
export function checkOptionKeys<T extends object>(owner: string, given: T, known: NoInfer<KeysOf<T>>): void {
  const mistake = describeUnknownKey(owner, given, known);
  if (mistake !== undefined) throw new RetickError('UnknownOption', mistake);
}
