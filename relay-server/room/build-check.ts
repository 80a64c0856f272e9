import type { Build } from '../../ts/network/protocol/index.js';
import { Refusal } from '../support/refusal.js';

/** Refuses a client whose build differs from whatever `required` sets, and says in what. */
export function checkBuild(client: Build, required: Partial<Build>, owner: 'relay' | 'room'): void {
  const checks = [
    ['schemaHash', 'SchemaMismatch', 'schema'],
    ['gameVersion', 'GameVersionMismatch', 'game version'],
    ['maxEntities', 'ConfigMismatch', 'maxEntities'],
    ['shards', 'ConfigMismatch', 'shard layout'],
    ['rulesId', 'RulesMismatch', 'build of the rules'],
  ] as const;
  for (const [key, reason, label] of checks) {
    const [theirs, ours] = [JSON.stringify(client[key]), JSON.stringify(required[key])];
    if (client[key] === undefined || required[key] === undefined || theirs === ours) continue;
    throw new Refusal(reason, `The client's ${label} is ${theirs}, but the ${owner}'s is ${ours}.`);
  }
}
