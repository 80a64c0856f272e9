import { basename, join, resolve } from 'node:path';
import { staleAmong, type GeneratedFile } from '../generate.js';
import { UserError } from '../user-error.js';
import { MAP_HEADER } from './emit.js';
import { loadMap, MAP_FILE } from './map-file.js';

/** The modules of these maps that are missing from `folder`, or out of date. */
export async function staleMaps(paths: readonly string[], folder: string): Promise<GeneratedFile[]> {
  const files: GeneratedFile[] = [];
  const owners = new Map<string, string>();
  for (const path of paths) {
    const target = join(folder, basename(path).replace(MAP_FILE, '.ts'));
    // Some file systems ignore case.
    const owner = owners.get(target.toLowerCase());
    if (owner !== undefined)
      throw new UserError(`${owner} and ${path} would both become ${target}. Rename one.`);
    owners.set(target.toLowerCase(), path);
    const read = await loadMap(resolve(path));
    for (const warning of read.warnings) console.warn(warning);
    files.push({ path: target, text: read.source(resolve(folder)) });
  }
  return staleAmong(files, MAP_HEADER);
}
