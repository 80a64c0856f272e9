import assert from 'node:assert/strict';
import { test } from 'node:test';
import { type GameModule, InputCodec } from 'retick';
import type { RelayConnectionOptions } from 'retick/client';
import { Lab, type LabClient } from '../client/lab.js';
import { importGenerated } from '../support/generated.js';

const serverUrl = 'ws://a.invalid/';

/** Opens a room of a game with these further fields in its properties, and lets one player in. */
async function visit(
  fields: string,
  save: Uint8Array | undefined,
  options: Partial<RelayConnectionOptions>,
): Promise<LabClient & { save: () => Uint8Array }> {
  const { schema } = await importGenerated<GameModule>(
    `inputs: { Profile: { $properties: player, ${fields} team: uint8 }, Settings: { $properties: room, ${fields} map: uint8 } }`,
  );
  const lab = new Lab({ schema, systems: [], config: { maxEntities: 8 } }, await InputCodec.create(schema));
  const work: Promise<unknown>[] = [];
  const { core } = lab.addRelay(serverUrl, {
    authenticate: () => ({ subject: 'ada' }),
    hooks: { onRoomLoad: () => save },
    onWork: (promise) => work.push(promise),
  });
  const client = await lab.connect({ serverUrl, room: 'den', ...options });
  await lab.run(100);
  await Promise.all(work);
  await lab.run(300);
  return Object.assign(client, { save: () => [...core.rooms.values()][0].context.save() });
}

test('a save keeps the properties of its room and its players, across a change of schema', async () => {
  const first = await visit('hue: uint8,', undefined, {
    properties: { team: 2, hue: 1 },
    roomProperties: { map: 9 },
  });
  first.connection.close();
  const save = first.save();

  const { connection } = await visit('rank: uint16, hue: uint16,', save, {
    properties: { rank: 5 },
    roomProperties: { map: 1 },
  });
  assert.deepEqual({ ...connection.getProperties('Profile', 0) }, { slot: 0, rank: 5, hue: 1, team: 2 });
  assert.deepEqual({ ...connection.getProperties('Settings') }, { rank: 0, hue: 0, map: 9 });

  const refused = await visit('', save, {});
  assert.match(String(refused.connection.error), /would lose values.*Profile.hue/);
});

test('whoever opens a saved room again cannot change properties that were left as they began', async () => {
  const first = await visit('', undefined, {});
  const { connection } = await visit('', first.save(), { roomProperties: { map: 4 } });
  assert.deepEqual({ ...connection.getProperties('Settings') }, { map: 0 });
});
