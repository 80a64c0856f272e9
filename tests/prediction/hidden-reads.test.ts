import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ECSRunner, PRNG } from 'retick';
import { RelayConnection, ReplicaInputProvider } from 'retick/client';
import { createRelay } from 'retick/server';
import { simulateMatch } from 'retick/testing';
import { until } from '../relay/support/sockets.js';
import { game } from './game/game.js';
import { Cursed, Hero, Heroes, Player, Position, Traps, Weather } from './game/gen/core.js';

/** A predicted system that moves each hero by what `read` gives. */
function drifting(read) {
  return class DriftSystem {
    static readonly predicted = true;
    static readonly inject = [ECSRunner];

    constructor(private readonly runner) {}

    update() {
      const { runner } = this;
      for (const hero of runner.get(Heroes)) {
        const step = Number(read((Kind) => runner.get(Kind), hero));
        runner.get(Position).unsafe.y[hero] += step;
      }
    }
  };
}

async function problemsWith(read) {
  const { problems, predictionFaults } = await simulateMatch({
    game: { ...game, systems: [...game.systems, drifting(read)] },
    referee: true,
    throwOnFailure: false,
    script: async (match) => {
      await match.join({ replica: true, roundTripMs: 20 });
      await match.run(300);
    },
  });
  assert.equal(predictionFaults, problems.length);
  return problems.map((problem) => problem.replace(/^client 0: tick \d+, /, ''));
}

test('simulateMatch names the system, and each thing that it reads and a replica is not sent', async () => {
  const problems = await problemsWith(
    (get, hero) =>
      get(PRNG).getFloat() +
      get(Hero).unsafe.luck[hero] +
      Number(get(Cursed).has(hero)) +
      Number(get(Weather).wind < 0) +
      Number(get(Player).hero.get(3) >= 0) +
      get(Traps).length,
  );
  assert.deepEqual(
    problems.sort(),
    ['Cursed', 'Hero.luck', 'Player.hero', 'Traps', 'Weather.wind', 'the shared generator, PRNG'].map(
      (what) => `DriftSystem: is predicted, but reads ${what}, which this replica is not sent.`,
    ),
  );
});

test('a hidden field that is only written, or written first, is no fault', async () => {
  const problems = await problemsWith((get, hero) => {
    get(Weather).wind++;
    get(Hero).unsafe.luck[hero] = 2;
    return get(Hero).unsafe.luck[hero];
  });
  assert.deepEqual(problems, []);
});

test('a system that throws only on a replica is reported once, and the replica plays on', async () => {
  const problems = await problemsWith((get) => {
    if (get(ECSRunner).Simulation.prediction) throw new Error('No such thing');
    return 1;
  });
  assert.deepEqual(problems, [
    'DriftSystem: threw on a replica, which predicts nothing on such a tick: Error: No such thing',
  ]);
});

test('development mode warns of a hidden read, over a real socket', async (t) => {
  const relay = await createRelay({
    schema: game.schema,
    referee: new URL('game/referee.ts', import.meta.url),
  });
  const warnings = [];
  const runner = await ECSRunner.create({
    ...game,
    systems: [drifting((get, hero) => get(Hero).unsafe.luck[hero])],
    inputProvider: new ReplicaInputProvider(new RelayConnection({ serverUrl: relay.url, room: 'den' })),
    development: true,
    onWarning: (warning) => warnings.push(warning),
  });
  t.after(() => (runner.dispose(), relay.close()));
  runner.start();
  await until('it warns', () => (runner.update(16), warnings.length > 0));
  assert.deepEqual(
    warnings.map(({ code, system }) => [code, system]),
    [['HiddenRead', 'DriftSystem']],
  );
});
