import type { Core } from '../core.js';

/** Whether the module has C systems, which hold the address of every column. */
export function cMayWrite({ exports }: Core, _component: string): boolean {
  return 'rt_host_update' in exports;
}
