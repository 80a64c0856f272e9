import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { SignJWT, UnsecuredJWT } from 'jose';
import { createRelay, type Identity, signTicket } from '../../relay-server/index.js';
import { build, schema } from './support/schema.js';
import { WsPuppet } from './support/sockets.js';
import { Stage } from './support/stage.js';

const [SECRET, OLD_SECRET] = ['s', 'o'].map((letter) => letter.repeat(32));
const identities: (Identity | undefined)[] = [];
const relay = await createRelay({
  schema,
  ticketSecret: [SECRET, OLD_SECRET],
  queues: { solo: { maxPlayers: 1 } },
  hooks: { onPlayerJoin: (_ctx, player) => identities.push(player.identity) },
});
after(() => relay.close());

test('refuses a ticket that is missing, forged, expired, endless, or for another room or role', async () => {
  const claims = { subject: 'ada', room: 'room' };
  const raw = { sub: 'ada', aud: 'retick', room: 'room', role: 'player' };
  const cases: [string | undefined, RegExp][] = [
    [undefined, /needs a join ticket/],
    ['nonsense', /not signed with/],
    [await signTicket('x'.repeat(32), claims), /not signed with/],
    [new UnsecuredJWT(raw).setExpirationTime('1h').encode(), /not signed with/],
    [await signTicket(SECRET, { ...claims, expiresInSeconds: -60 }), /has expired/],
    [await new SignJWT(raw).setProtectedHeader({ alg: 'HS256' }).sign(Buffer.from(SECRET)), /"exp"/],
    [await signTicket(SECRET, { ...claims, room: 'other' }), /another room/],
    [await signTicket(SECRET, { subject: 'ada', queue: 'room' }), /another room/],
    [await signTicket(SECRET, { ...claims, role: 'spectator' }), /not for the role player/],
  ];
  for (const [ticket, message] of cases) {
    const client = await WsPuppet.join(relay.url, { ticket });
    assert.equal(client.closeReason, 'Unauthorized');
    assert.match(client.last('Closing')?.message ?? '', message);
  }
});

test("a ticket opens its own player's slot and no other, and the token then does without it", async () => {
  const subject = '0A1B2C3D-0000-4000-8000-00000000000F';
  const ticket = await signTicket(SECRET, { subject, room: 'room', data: { team: 'red' } });
  const first = await WsPuppet.join(relay.url, { ticket });
  const other = await WsPuppet.join(relay.url, {
    ticket: await signTicket(OLD_SECRET, { subject: 'bo', room: 'room' }),
  });
  const second = await WsPuppet.join(relay.url, { ticket });
  assert.deepEqual([await first.closed(), other.slot, second.slot], ['Replaced', 1, 0]);
  assert.equal(second.welcome.playerId, '0a1b2c3d00004000800000000000000f');
  assert.deepEqual(identities, [{ subject, data: { team: 'red' } }, { subject: 'bo' }]);
  const stale = await WsPuppet.join(relay.url, { resumeToken: first.welcome.resumeToken });
  assert.equal(stale.closeReason, 'Unauthorized');
  assert.equal((await WsPuppet.join(relay.url, { resumeToken: second.welcome.resumeToken })).slot, 0);
});

test('a queue needs a ticket for that queue', async () => {
  const reasons: unknown[] = [];
  for (const place of [{ room: 'solo' }, { queue: 'solo' }]) {
    const client = await WsPuppet.open(relay.url);
    client.send({
      type: 'Enqueue',
      build,
      mode: 'solo',
      ticket: await signTicket(SECRET, { subject: 'ada', ...place }),
    });
    reasons.push(await client.closed());
  }
  assert.deepEqual(reasons, ['Unauthorized', 'Matched']);
});

test('authenticate fails closed, opens no room, and keeps the ticket out of the log', () => {
  const answers: Record<string, () => Identity | boolean | undefined> = {
    no: () => false,
    silent: () => undefined,
    nameless: () => ({ subject: '' }),
    hunter2: () => assert.fail('Unknown session hunter2'),
    yes: () => true,
  };
  const stage = new Stage({ authenticate: ({ ticket = '' }) => answers[ticket]() });
  const reasons = Object.keys(answers).map((ticket) => stage.join({ ticket, room: ticket }).closeReason);
  assert.deepEqual(reasons, [...Array<string>(4).fill('Unauthorized'), undefined]);
  assert.deepEqual([...stage.core.rooms.keys()], ['yes']);
  assert.match(JSON.stringify(stage.logs), /Unknown session \[ticket\]/);
  assert.doesNotMatch(JSON.stringify(stage.logs), /hunter2/);
});
