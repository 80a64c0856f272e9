import assert from 'node:assert/strict';
import { test } from 'node:test';
import type { RoomContext } from 'retick/server';
import type { RelayCoreOptions } from '../../relay-server/core/relay-core.js';
import { Lab } from './lab.js';

const serverUrl = 'ws://a.invalid/';

/** Two players in a lobby, and two spectators. */
async function gather(options: Partial<RelayCoreOptions> = {}) {
  const lab = new Lab();
  const logs: unknown[] = [];
  const { core } = lab.addRelay(serverUrl, {
    room: { readyBarrier: true, countdownMs: 0 },
    log: (...entry) => logs.push(entry),
    ...options,
  });
  const people = [];
  for (const spectator of [false, false, true, true]) {
    const { connection } = await lab.connect({ serverUrl, room: 'den', spectator, autoReady: false });
    const [heard, refused]: string[][] = [[], []];
    connection.onMessage.subscribe(({ from, slot, text }) => heard.push(`${from} ${slot} ${text}`));
    connection.onRefused.subscribe(({ reason, message }) => refused.push(`${reason}: ${message}`));
    people.push({ connection, heard, refused });
    await lab.run(150);
  }
  const ctx: RoomContext = [...core.rooms.values()][0].context;
  return { lab, people, ctx, logs };
}

test('players reach everyone and spectators only each other, before, during and after the match', async () => {
  const { lab, people, ctx, logs } = await gather();
  const [ada, bo, fan, other] = people;
  const steps = {
    lobby: () => undefined,
    connected: () => [ada, bo].forEach(({ connection }) => connection.setReady()),
    ended: () => ctx.endMatch(),
  };
  for (const [state, enter] of Object.entries(steps)) {
    enter();
    await lab.run(300);
    assert.equal(ada.connection.state, state);
    bo.connection.sendMessage('<b>gg</b>\n🙂');
    await lab.run(100);
    fan.connection.sendMessage('behind you');
    await lab.run(100);
    for (const { heard } of [ada, bo]) assert.deepEqual(heard.splice(0), ['player 1 <b>gg</b>\n🙂']);
    for (const { heard } of [fan, other])
      assert.deepEqual(heard.splice(0), ['player 1 <b>gg</b>\n🙂', 'spectator -1 behind you']);
  }
  assert.doesNotMatch(JSON.stringify(logs), /<b>|behind you/);
});

test('a message that is too long, too soon or has no socket is refused, and the sender stays', async () => {
  const { lab, people } = await gather();
  const [{ connection, refused }, { heard }] = people;
  assert.throws(() => connection.sendMessage('é'.repeat(513)), /at most 1024 bytes of UTF-8, not 1026/);
  assert.throws(() => connection.sendMessage('🙂'.slice(0, 1)), /half of a character/);
  assert.throws(() => connection.sendMessage(7 as never), /takes a string/);
  for (let i = 0; i < 7; i++) connection.sendMessage('é'.repeat(512));
  await lab.run(100);
  assert.equal(heard.length, 5);

  // A new socket brings no new allowance.
  connection.simulateDisconnect();
  connection.sendMessage('lost');
  await lab.run(300);
  connection.sendMessage('early');
  await lab.run(1000);
  connection.sendMessage('in time');
  await lab.run(100);
  assert.deepEqual(
    refused.map((line) => line.split(':')[0]),
    ['TooMany', 'TooMany', 'NotConnected', 'TooMany'],
  );
  assert.deepEqual(heard.slice(5), ['player 0 in time']);
});

test('the hook changes, directs and refuses messages, and one that fails lets none through', async () => {
  const { lab, people, ctx } = await gather({
    limits: { chatMessagesPerMinute: 600 },
    hooks: {
      onMessage(_ctx, sender, message) {
        if (message.text === 'rude') return 'Be kind.';
        if (message.text === 'throw') throw new Error('Oops');
        if (message.text === 'later') return Promise.resolve(true) as never;
        if (message.text === 'astray') message.to = 'constructor' as never;
        if (message.text === 'aside') message.to = [sender.slot];
        if (message.text === 'cheer') Object.assign(message, { text: 'CHEER', to: [1] });
      },
    },
  });
  const fan = people[2];
  for (const text of ['rude', 'throw', 'later', 'astray', 'aside', 'cheer']) fan.connection.sendMessage(text);
  await lab.run(100);
  ctx.sendMessage('Soon', 'players');
  await lab.run(100);
  assert.deepEqual(
    people.map(({ heard }) => heard),
    [['server -1 Soon'], ['spectator -1 CHEER', 'server -1 Soon'], [], []],
  );
  assert.deepEqual([fan.refused.length, fan.refused[0]], [5, 'Hook: Be kind.']);
});
