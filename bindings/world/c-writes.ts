// C systems hold the address of every column. A module may say, in a custom section, which records they can write.
import { hasSystems } from '../compiled/host.js';
import type { Core } from '../core.js';
import { varint } from '../memory.js';

const SECTION = 'retick.writes';
const CUSTOM_SECTION_ID = 0;

export function withWrittenRecords(module: Uint8Array, records: readonly string[]): Uint8Array {
  const body = [SECTION.length, ...new TextEncoder().encode(SECTION + records.join(' '))];
  const section = [CUSTOM_SECTION_ID, ...varint(body.length), ...body];
  const noted = new Uint8Array(module.length + section.length);
  noted.set(module);
  noted.set(section, module.length);
  return noted;
}

export function cMayWrite({ exports, module }: Pick<Core, 'exports' | 'module'>, record: string): boolean {
  if (!hasSystems(exports)) return false;
  const section = WebAssembly.Module.customSections(module, SECTION).at(0);
  return !section || new TextDecoder().decode(section).split(' ').includes(record);
}
