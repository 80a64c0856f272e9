import assert from 'node:assert/strict';
import { EventEmitter } from 'node:events';
import { test } from 'node:test';
import { createRelay, type RoomContext, type RoomHooks } from '../../relay-server/index.js';
import { simulateMatch } from '../../ts/tools/testing/index.js';
import { schema } from './support/schema.js';
import { WsPuppet } from './support/sockets.js';

const SECRET = 's'.repeat(32);

async function assertRefused(mistakes: [options: object, message: RegExp][]): Promise<void> {
  for (const [options, message] of mistakes) {
    const started = createRelay({ schema, ...options }).then((relay) => relay.close());
    await assert.rejects(started, { name: 'SettingsError', message });
  }
}

test('a guard that is named and has no value stops the start', () =>
  assertRefused([
    [{ ticketSecret: process.env.NEVER_SET }, /ticketSecret is undefined.*environment variable/],
    [{ ticketSecret: null }, /ticketSecret is null/],
    [{ ticketSecret: [] }, /ticketSecret is an empty list/],
    [{ ticketSecret: [SECRET, undefined] }, /ticketSecret\[1\] is undefined/],
    [{ ticketSecret: Object.assign(Array<string>(2), { 1: SECRET }) }, /ticketSecret\[0\] is undefined/],
    [{ ticketSecret: 10 ** 40 }, /ticketSecret is a number/],
    [{ authenticate: undefined }, /authenticate is undefined/],
    [{ authenticate: null }, /authenticate must be a function, not null/],
    [{ authenticate: false }, /authenticate must be a function/],
    [{ origins: undefined }, /origins is undefined/],
    [{ origins: null }, /origins must be a list/],
    [{ origins: 'https://game.example' }, /origins must be a list/],
    [{ origins: ['https://game.example', undefined] }, /origins\[1\] must be text, not undefined/],
    [{ trustedProxies: Array<string>(1) }, /trustedProxies\[0\] must be text, not undefined/],
    [{ hooks: { onJoinRequest: undefined } }, /hooks.onJoinRequest must be a function, not undefined/],
    [{ hooks: { onInput: false } }, /hooks.onInput must be a function/],
  ]));

test('a value that would be read as another stops the start', () =>
  assertRefused([
    [{ host: '' }, /host is empty/],
    [{ telemetry: { host: '' } }, /telemetry.host is empty/],
    [{ devRoutes: 'false' }, /devRoutes must be true or false/],
    [{ metrics: 'false' }, /metrics must be true or false/],
    [{ path: 'relay' }, /path must start with a slash/],
    [{ log: console }, /log must be a function/],
    [{ room: 4 }, /room must be an object/],
    [{ room: { readyBarrier: 'no' } }, /room.readyBarrier must be true or false/],
    [{ room: { gameVersion: 2 } }, /room.gameVersion must be text/],
    [{ queues: ['duel'] }, /queues must be an object/],
    [{ queues: { duel: undefined } }, /queues.duel must be an object/],
    [{ queues: { duel: { lateJoin: 'false' } } }, /queues.duel.lateJoin must be true or false/],
    [{ hooks: class Hooks {} }, /hooks must be an object/],
  ]));

test('every options object suggests the nearest name', () =>
  assertRefused([
    [{ ticketSecrets: SECRET }, /no option "ticketSecrets". Did you mean "ticketSecret"\?/],
    [{ secret: SECRET }, /Did you mean "ticketSecret"\?/],
    [{ allowedOrigins: [] }, /Did you mean "origins"\?/],
    [{ room: { replicaOnly: true } }, /room has no "replicaOnly". Did you mean "replicasOnly"\?/],
    [{ room: { rulesId: 'mine' } }, /room has no "rulesId". It has (?!.*rulesId)/],
    [{ limits: { maxRooms: 1 } }, /limits has no "maxRooms". Did you mean "rooms"\?/],
    [{ queues: { duel: { wait_ms: 1 } } }, /queues.duel has no "wait_ms". Did you mean "waitMs"\?/],
    [{ telemetry: { prot: 1 } }, /telemetry has no "prot". Did you mean "port"\?/],
  ]));

test('a hook that nothing would call stops the start, in a class too', () => {
  class Base {
    shouldAcceptLateJoin(): boolean {
      return false;
    }
  }
  class Derived extends Base {}
  class WithField {
    onPlayerJoined = (): void => undefined;
  }
  class Swapped {
    noInput(): void {}
  }
  const lateJoin = /hooks has no "shouldAcceptLateJoin". Did you mean "onJoinRequest"\?/;
  return assertRefused([
    [{ hooks: { shouldAcceptLateJoin: () => false } }, lateJoin],
    [{ hooks: { shouldAcceptLateJoin: false } }, lateJoin],
    [{ hooks: new Derived() }, lateJoin],
    [{ hooks: Object.create({ shouldAcceptLateJoin: () => false }) as object }, lateJoin],
    [{ hooks: new WithField() }, /Did you mean "onPlayerJoin"\?/],
    [{ hooks: new Swapped() }, /Did you mean "onInput"\?/],
    [{ hooks: { validateInput: () => false } }, /Did you mean "onInput"\?/],
    [{ hooks: { inspectState: () => 1 } }, /It has onRoomCreated, /],
  ]);
});

test("simulateMatch's relay refuses such a hook too", async () => {
  const hooks = { onInput: () => true, shouldAcceptLateJoin: () => false };
  const match = simulateMatch({ game: { schema, systems: [] }, players: 1, seconds: 1, hooks });
  await assert.rejects(match, /Did you mean "onJoinRequest"\?/);
});

test('hooks may keep state, and a class may have helpers', async (t) => {
  class Hooks extends EventEmitter implements RoomHooks {
    shouldRefuse = true;
    onJoinRequest(ctx: RoomContext): string | boolean {
      return !this.shouldRefuse || this.excuse(ctx);
    }
    private excuse({ code }: RoomContext): string {
      return `Not in ${code}.`;
    }
  }
  const literal = {
    excuse: 'Not in room.',
    onJoinRequest(): string {
      return this.excuse;
    },
  };
  for (const hooks of [new Hooks(), literal]) {
    const relay = await createRelay({ schema, hooks });
    t.after(() => relay.close());
    assert.equal((await WsPuppet.join(relay.url)).last('Closing')?.message, 'Not in room.');
  }
});
