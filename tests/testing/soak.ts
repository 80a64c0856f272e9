import { spawnSync, type SpawnSyncReturns } from 'node:child_process';
import { rootDir } from '../../scripts/lib/project.js';

export function soak(...args: string[]): SpawnSyncReturns<string> {
  const command = ['--import', 'tsx', 'scripts/soak.ts', ...args];
  return spawnSync(process.execPath, command, { cwd: rootDir, encoding: 'utf8' });
}
