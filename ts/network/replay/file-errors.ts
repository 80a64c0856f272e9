import { RetickError } from '../../../bindings/errors.js';

/** A fault inside one record. The reader of the file adds which file it is, and where. */
export class Damage extends Error {}

export function badFile(message: string): RetickError {
  return new RetickError('BadFile', message);
}
