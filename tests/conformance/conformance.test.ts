// One small game uses each form that a game written for Lagless relies on, under each way of building it.
import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { SERVER_SLOT } from 'retick';
import { createRelay, type RoomHooks } from 'retick/server';
import { launchChromium } from '../support/chromium.js';
import { buildWithTsc, buildWithVite, serveWithVite, type Build } from './builds.js';
import { PlayerJoined, PlayerLeft, schema } from './orchard/gen/core.js';
import type { Form } from './orchard/main.js';

const EXPECTED: Record<Exclude<Form, 'hashes'>, [claim: string, seen: unknown]> = {
  math: [
    'MathOps has the functions that replace Math',
    { values: [1, 1, 0, Math.PI / 2, 9, 81, 0, 1, 3], nanPassesThrough: true },
  ],
  randomness: [
    'PRNG follows its seed, and leaves out the upper bound',
    { floatsInRange: true, rolls: [2, 3, 4], sameAs: [true, false] },
  ],
  columns: [
    'injected systems spawn with set, walk filters and write float32 columns',
    [[[10, 10]], [[10, Math.fround(10 + Math.fround(0.1))]]],
  ],
  inputs: [
    'each addRPC is one finite RPC, read in the order it was sent',
    {
      read: ['walk 1', 'walk 0', 'walk 0', 'shake 7', 'shake 8'],
      sent: ['shake', 'walk', 'walk', 'walk', 'shake'],
    },
  ],
  clock: [
    'drainInputs runs once a tick, and a local tick is verified at once',
    { drained: [1, 2, 3], tick: 3, verifiedTick: 3, interpolationFactor: 0.5 },
  ],
  localServerEvents: [
    'server events come from slot 255',
    [
      [1, 'joined', 255, 0],
      [2, 'left', 255, 3],
    ],
  ],
  localSignals: [
    'a hand-written signal is predicted and verified, until its subscriber leaves',
    { ticks: [[1, 2, 3], [1, 2, 3], []], untilUnsubscribed: [1, 2], fruitUnaccounted: 0 },
  ],
  match: [
    'through a relay: hooks, input delay, cancelled predictions, hash reports and divergence',
    {
      predictsAhead: true,
      eachPredictionSettledOnce: true,
      ownerKnown: true,
      fixedDelay: 0,
      divergences: 0,
      divergedSlot: 1,
      serverEvents: [
        ['joined', SERVER_SLOT, 0],
        ['joined', SERVER_SLOT, 1],
        ['left', SERVER_SLOT, 1],
      ],
    },
  ],
};

const hooks: RoomHooks = {
  onPlayerJoin: (room, { slot, id }) => room.emitServerEvent(PlayerJoined, { slot, playerId: id }),
  onPlayerLeave: (room, { slot }, reason) => room.emitServerEvent(PlayerLeft, { slot, reason }),
};

const relay = await createRelay({ port: 0, schema, hooks, room: { maxPlayers: 2, fps: 60 } });
const browser = await launchChromium();
after(() => Promise.all([relay.close(), browser.close()]));

const BUILDS: Record<string, () => Promise<Build>> = {
  'tsc with decorator metadata, in Node': buildWithTsc,
  "Vite's dev server, in Chromium": () => serveWithVite(browser),
  "Vite's minified build, in Chromium": () => buildWithVite(browser),
};

const hashesSeen = new Set<string>();

for (const [index, [name, create]] of Object.entries(BUILDS).entries()) {
  describe(name, { timeout: 180_000 }, () => {
    const venue = { serverUrl: relay.url, room: `orchard-${index}` };
    let build: Build;
    before(async () => (build = await create()));
    after(() => build.close());

    for (const [form, [claim, seen]] of Object.entries(EXPECTED)) {
      test(claim, async () => assert.deepEqual(await build.run(form as Form, venue), seen));
    }

    test('computeStateHash follows the inputs, and is the same in every build', async () => {
      const [first, again, other] = (await build.run('hashes', venue)) as string[];
      assert.match(first, /^[0-9a-f]{16}$/);
      assert.deepEqual([again === first, other === first], [true, false]);
      assert.equal(hashesSeen.add(first).size, 1);
    });
  });
}
