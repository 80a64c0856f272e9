import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ECSRunner } from 'retick';
import { RelayConnection, RelayInputProvider } from 'retick/client';
import { hasSecrets } from '../../relay-server/referee/thread/secrets.js';
import { parseSchema } from '../../schema/index.js';
import { game, schema } from './game/game.js';
import { openTable, playsOn, sit } from './table.js';

test('a game that hides anything admits no spectator or player who would simulate it', async (t) => {
  const { relay } = await openTable(t, { room: { replicasOnly: undefined } });
  await playsOn(await sit(t, relay.url));
  const refusal = { reason: 'Refused', message: /only replicas/ };
  const connection = new RelayConnection({ serverUrl: relay.url, room: 'den', spectator: true });
  const inputProvider = new RelayInputProvider(connection);
  await assert.rejects(
    ECSRunner.create({ schema, systems: [], config: game.config, inputProvider }),
    refusal,
  );
  await assert.rejects(sit(t, relay.url, game), refusal);
});

test('what counts as hiding', () => {
  const open = 'components:\n  Body: { $replicate: true, x: float32, name: { type: uint8, maxLength: 4 } }\n';
  const hides = (yaml: string, rules = {}): boolean => hasSecrets(parseSchema(yaml), rules);
  const hidden = [
    '  Hand: { card: { type: uint8, replicate: false } }',
    '  Hand: { card: uint8 }',
    '  Hand: { card: { type: uint8, replicate: { condition: ownerOnly } } }',
    '  Hand: { card: { type: uint8, replicate: { condition: initialOnly } } }',
    '  Traitor: {}',
    'singletons:\n  Deck: { top: uint8 }',
    'playerResources:\n  Purse: { gold: { type: uint8, replicate: { condition: skipOwner } } }',
    'signals:\n  Dealt: { card: uint8 }',
    'signals:\n  Dealt: { $replicate: false, to: entity }',
  ];
  const shown = [
    '',
    '  Glowing: { $replicate: true }',
    'signals:\n  Hit: { victim: entity }\n  Gong: { $replicate: true }',
  ];
  for (const more of hidden) assert.equal(hides(open + more), true, more);
  for (const more of shown) assert.equal(hides(open + more), false, more);
  assert.equal(hides(open, { relevance: () => () => undefined }), true);
  assert.equal(hides(open, { serverSignals: [class {}] }), true);
  assert.equal(
    hides('components:\n  Body: { x: float32 }'),
    false,
    'a game with no replicas hides nothing from them',
  );
});
