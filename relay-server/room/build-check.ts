import type { Build } from '../../ts/network/protocol/index.js';
import { describeMismatch } from '../../ts/simulation/data/game-data.js';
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
    // Rules that import their data change with it, and the item's name says more.
    if (key === 'rulesId') checkData(client, required, owner);
    const [theirs, ours] = [JSON.stringify(client[key]), JSON.stringify(required[key])];
    if (client[key] === undefined || required[key] === undefined || theirs === ours) continue;
    throw new Refusal(reason, `The client's ${label} is ${theirs}, but the ${owner}'s is ${ours}.`);
  }
}

function checkData(client: Build, required: Partial<Build>, owner: string): void {
  const [theirs, ours] = [client.dataHashes, required.dataHashes];
  if (!theirs || !ours) return;
  const names = [...theirs, ...ours].map(({ name }) => name);
  const inBoth = names.filter((name, index) => names.indexOf(name) < index);
  const mismatch = describeMismatch(
    client.someData || required.someData ? inBoth : names,
    ["the client's build", theirs],
    [`the ${owner}'s`, ours],
  );
  if (mismatch) throw new Refusal('DataMismatch', mismatch);
}
