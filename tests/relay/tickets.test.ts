import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { CompactSign, SignJWT, UnsecuredJWT } from 'jose';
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

test('a claim that is null counts as left out, as other languages write one', async () => {
  const exp = Math.floor(Date.now() / 1000) + 300;
  const required = { sub: 'cy', aud: 'retick', exp, role: 'player', room: 'nulls' };
  const nulls = { queue: null, rating: null, data: null, iat: null, nbf: null, iss: null, jti: null };
  const ticketOf = (claims: object): Promise<string> =>
    new CompactSign(Buffer.from(JSON.stringify({ ...required, ...nulls, ...claims })))
      .setProtectedHeader({ alg: 'HS256' })
      .sign(Buffer.from(SECRET));
  const join = async (claims: object): Promise<WsPuppet> =>
    WsPuppet.join(relay.url, { room: 'nulls', ticket: await ticketOf(claims) });

  assert.equal((await join({})).slot, 0);
  assert.deepEqual(identities.at(-1), { subject: 'cy' });
  const queued = await WsPuppet.open(relay.url);
  queued.send({
    type: 'Enqueue',
    build,
    mode: 'solo',
    ticket: await ticketOf({ room: null, queue: 'solo' }),
  });
  assert.equal(await queued.closed(), 'Matched');
  for (const claim of Object.keys(required))
    assert.equal((await join({ [claim]: null })).closeReason, 'Unauthorized', claim);
  assert.match((await join({ nbf: exp })).last('Closing')?.message ?? '', /"nbf"/);
  assert.match((await join({ rating: '1500' })).last('Closing')?.message ?? '', /"rating"/);

  const stage = new Stage({ authenticate: () => ({ subject: 'cy', rating: null as never }) });
  assert.equal(stage.join().slot, 0);
});

test('signTicket refuses what would make a useless ticket, or a wider one than was meant', async () => {
  const claims = { subject: 'ada', room: 'room' };
  const mistakes: [unknown, object, RegExp][] = [
    [undefined, claims, /ticket secret is undefined/],
    ['short', claims, /at least 32 bytes/],
    [SECRET, { ...claims, roles: 'spectator' }, /no "roles". Did you mean "role"\?/],
    [SECRET, { ...claims, expiresIn: 5 }, /Did you mean "expiresInSeconds"\?/],
    [SECRET, { sub: 'ada', room: 'room' }, /Did you mean "subject"\?/],
    [SECRET, { ...claims, subject: undefined }, /needs a subject/],
    [SECRET, { ...claims, room: undefined }, /one room or one queue/],
    [SECRET, { ...claims, queue: 'solo' }, /one room or one queue/],
    [SECRET, { ...claims, role: 'viewer' }, /role is one of player/],
    [SECRET, { ...claims, rating: NaN }, /rating must be a finite number/],
    [SECRET, { ...claims, expiresInSeconds: '60' }, /expiresInSeconds must be a finite number/],
  ];
  for (const [secret, given, message] of mistakes)
    await assert.rejects(signTicket(secret as string, given as typeof claims), message);
  const ticket = await signTicket(SECRET, { ...claims, queue: null, rating: null } as never);
  assert.equal((await WsPuppet.join(relay.url, { ticket })).closeReason, undefined);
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

test("a ticket names a private room however its code is typed, and a game's own code exactly", async () => {
  const enter = async (subject: string, named: string, room: string): Promise<WsPuppet> =>
    WsPuppet.join(relay.url, { room, ticket: await signTicket(SECRET, { subject, room: named }) });
  const code = (await enter('host', '', '')).welcome.room;
  const typed = code.toLowerCase();
  const guests = [
    await enter('ada', typed, typed),
    await enter('bo', code, typed),
    await enter('cy', typed, code),
  ];
  assert.deepEqual(
    guests.map(({ slot }) => slot),
    [1, 2, 3],
  );
  assert.equal(await (await enter('di', 'Final', 'final')).closed(), 'Unauthorized');
});
