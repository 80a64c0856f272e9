import assert from 'node:assert/strict';
import { join } from 'node:path';
import { ECSRunner, type GameModule, Replay, ReplayRecorder } from 'retick';
import { type PlayerScript, simulateMatch } from 'retick/testing';
import 'retick/register';
import { rootDir } from '../../scripts/lib/project.js';
import { tapeOf, words } from './native.js';
import * as herd from './herd/game.js';
import { herders } from './herd/players.js';
import * as sparks from './sparks/game.js';
import { Fire, Gauge, Steer } from './sparks/gen/core.js';
import * as tumble from './tumble/game.js';

const arena = await import('../../examples/arena/game/index.js');
const platformer = await import('../../templates/platformer/src/game/index.js');
const playground = await import('../../examples/playground/game/index.js');
const island = await import('../../templates/three/src/game/index.js');

export interface Match {
  name: string;
  gamePath: string;
  /** With the hash of every tick. */
  replay: Uint8Array;
  /** The C program that is the same game, if there is one, and what it reads. */
  native?: { target: string; input: Uint8Array };
}

const PLAYERS = 4;
const MATCH_MS = 60_000;

/** Plays a match over a simulated network, and gives what its first client recorded, rollbacks and all. */
async function record(
  game: GameModule,
  inputs?: PlayerScript,
  lengthMs = MATCH_MS,
  players = PLAYERS,
): Promise<Uint8Array> {
  let recorder: ReplayRecorder | undefined;
  const { activity } = await simulateMatch({
    game,
    inputs,
    async script(match) {
      await match.join({
        onRunner: (runner) => (recorder = new ReplayRecorder(runner, { hashIntervalTicks: 1 })),
      });
      for (let joined = 1; joined < players; joined++) await match.join();
      await match.run(lengthMs);
    },
  });
  assert.ok(recorder && activity.rollbacks > 0);
  return recorder.bytes();
}

async function recordSparks(): Promise<Match> {
  const powers = [0, 0, 0.3, 1.7, -2.1, 1e-42, 3e38, NaN];
  const nansSeen = new Set<string>();
  const replay = await record(
    { ...sparks, config: { maxEntities: 100 } },
    (tick, addRPC, { random, runner }) => {
      if (tick % 10 === 0) addRPC(Steer, { turn: random() * 3 - 1.5 });
      if (random() < 0.2) addRPC(Fire, { power: powers[Math.floor(random() * powers.length)] });
      if (runner.get(Gauge).unsafe.narrow.includes(NaN)) nansSeen.add('float32');
      if (runner.get(Gauge).unsafe.wide.includes(NaN)) nansSeen.add('float64');
    },
  );
  assert.equal(nansSeen.size, 2, 'the match should put NaNs of both widths into the state');
  const native = { target: 'sparks', input: tapeOf(Replay.parse(replay)) };
  return { name: 'sparks', gamePath: join(import.meta.dirname, 'sparks/game.ts'), replay, native };
}

async function recordTumble(): Promise<Match> {
  const ticks = 600;
  const runner = await ECSRunner.create(tumble);
  const recorder = new ReplayRecorder(runner, { hashIntervalTicks: 1 });
  // The player joins on the first tick, and the C program takes no inputs.
  runner.step(1);
  const native = { target: 'tumble', input: Buffer.concat([words(ticks), runner.Simulation.exportState()]) };
  runner.step(ticks - 1);
  return {
    name: 'tumble',
    gamePath: join(import.meta.dirname, 'tumble/game.ts'),
    replay: recorder.bytes(),
    native,
  };
}

export async function recordMatches(): Promise<Match[]> {
  return [
    await recordSparks(),
    await recordTumble(),
    {
      name: 'playground',
      gamePath: join(rootDir, 'examples/playground/game/index.ts'),
      replay: await record(playground, undefined, 20_000),
    },
    {
      name: 'platformer',
      gamePath: join(rootDir, 'templates/platformer/src/game/index.ts'),
      replay: await record(platformer, undefined, 20_000, 2),
    },
    {
      name: 'herd',
      gamePath: join(import.meta.dirname, 'herd/game.ts'),
      replay: await record(herd, herders, 20_000),
    },
    { name: 'arena', gamePath: join(rootDir, 'examples/arena/game/index.ts'), replay: await record(arena) },
    {
      name: 'the three.js starter',
      gamePath: join(rootDir, 'templates/three/src/game/index.ts'),
      replay: await record(island, undefined, 15_000),
    },
  ];
}
