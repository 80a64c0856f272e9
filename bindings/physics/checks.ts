import type { KeysOf } from '../../schema/known-keys.js';
import { checkOptionKeys } from '../check-options.js';
import { RetickError } from '../errors.js';

/** `checkOptionKeys`, with no garbage unless it throws. */
export function checkKeys<T extends object>(owner: string, given: T, known: NoInfer<KeysOf<T>>): void {
  for (const key in given) if (!(key in known)) checkOptionKeys(owner, given, known);
}

/** WebAssembly would wrap or truncate anything else into some other layers. */
export function layerBits(name: string, bits: number): number {
  if ((bits | 0) === bits || bits >>> 0 === bits) return bits;
  throw new RetickError('BadValue', `A ${name} is 32 bits, not ${String(bits)}.`);
}
