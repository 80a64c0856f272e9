/** One character among walls, counted on virtual time: the same figures on any machine. */
import assert from 'node:assert/strict';
import { game, WALL_X } from '../../tests/prediction/walker/game.js';
import { Jump, Player, Run, Transform2d } from '../../tests/prediction/walker/gen/core.js';
import { type PlayerScript, simulateMatch, type VirtualMatch } from '../../ts/tools/testing/index.js';
import type { ECSRunner } from '../../ts/index.js';
import type { Measurement } from '../harness/suite.js';
import { CHANGES_PER_TICK, LINK } from './link.js';

const WARM_UP_MS = 3000;
const PRESSES = 100;
const WALK_MS = 120_000;

/** `simulateMatch` then holds the client to an offline replay. */
async function play(
  replica: boolean,
  inputs: PlayerScript,
  measure: (match: VirtualMatch, runner: ECSRunner, x: () => number) => Promise<void>,
): Promise<void> {
  await simulateMatch({
    game,
    referee: replica,
    async script(match) {
      const { runner } = await match.join({ ...LINK, replica, inputs });
      await match.run(WARM_UP_MS);
      const { positionX } = runner.get(Transform2d).unsafe;
      await measure(match, runner, () => positionX[runner.get(Player).hero.get(0)]);
    },
  });
}

/** The mean time from a key, pressed at any moment of a frame, to the end of the first frame in which its player has moved. */
export async function response({ replica }: { replica: boolean }): Promise<Measurement> {
  let direction = 0;
  let ticks = 0;
  const inputs: PlayerScript = (_tick, addRPC) => addRPC(Run, { x: direction });
  await play(replica, inputs, async (match, runner, x) => {
    for (let press = 0; press < PRESSES; press++) {
      const [startMs, startX] = [match.timeMs, x()];
      direction = startX > 0 ? -1 : 1;
      while (x() === startX) await match.run(0.5);
      assert.equal(Math.sign(x() - startX), direction);
      ticks += (match.timeMs - startMs) / runner.config.frameLength;
      direction = 0;
      await match.run(600 + 0.618 * press);
    }
  });
  return { value: ticks / PRESSES };
}

async function walk(): Promise<{ corrections: number; ticks: number }> {
  const counts = { corrections: 0, ticks: 0 };
  let heading = 1;
  // It tends one way until it meets a wall, and so covers the whole level.
  const inputs: PlayerScript = (_tick, addRPC, { random }) => {
    if (random() < CHANGES_PER_TICK)
      addRPC(Run, { x: random() < 0.6 ? heading : Math.floor(3 * random()) - 1 });
    if (random() < CHANGES_PER_TICK / 4) addRPC(Jump, {});
  };
  await play(true, inputs, async (match, { Simulation: simulation }, x) => {
    const [firstTick, earlier, endMs] = [simulation.tick, simulation.stats.rollbacks, match.timeMs + WALK_MS];
    let wallsMet = 0;
    while (match.timeMs < endMs) {
      await match.run(500);
      if (x() * heading < WALL_X - 0.81) continue;
      heading = -heading;
      wallsMet++;
    }
    assert.ok(wallsMet >= 5, `It met ${wallsMet} walls`);
    counts.corrections = simulation.stats.rollbacks - earlier;
    counts.ticks = simulation.tick - firstTick;
  });
  return counts;
}

export async function correctedTicks(): Promise<Measurement> {
  return { value: (await walk()).corrections };
}

export async function allTicks(): Promise<Measurement> {
  return { value: (await walk()).ticks };
}
