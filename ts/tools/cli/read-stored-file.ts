import { readFile, stat } from 'node:fs/promises';
import { UserError } from './command.js';

const MAX_FILE_BYTES = 2 ** 30;

/** Reads a replay or a desync report. */
export async function readStoredFile(path: string): Promise<Uint8Array> {
  const stats = await stat(path);
  if (!stats.isFile()) throw new UserError(`${path} is not a file.`);
  if (stats.size > MAX_FILE_BYTES)
    throw new UserError(`${path} is over the limit of ${MAX_FILE_BYTES} bytes.`);
  return readFile(path);
}
