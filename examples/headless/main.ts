// A game with no page, no clock and no network. Run it with:
// npx tsx --import retick/register examples/headless/main.ts
import { computeStateHash } from 'retick';
import { Cheer, createRunner, Finished, Snails } from './gen/core.js';
import { setup, systems } from './race.js';

async function race(seed: number, favouriteLane: number): Promise<void> {
  const runner = await createRunner({
    systems,
    setup,
    config: { seed, maxEntities: 16 },
    drainInputs: (tick, addRPC) => {
      if (tick % 10 === 0) addRPC(Cheer, { lane: favouriteLane });
    },
  });
  const finishers: string[] = [];
  runner.get(Finished).Verified.subscribe(({ tick, data }) => finishers.push(`${data.lane} (tick ${tick})`));

  runner.start();
  while (runner.get(Snails).length > 0) runner.step(1);

  const hash = computeStateHash(runner.Simulation.mem.buffer);
  console.log(
    `seed ${seed}, cheering lane ${favouriteLane}: state ${hash}, finishers ${finishers.join(', ')}`,
  );
  runner.dispose();
}

// The same seed and inputs give the same race; change either and it is another.
await race(7, 2);
await race(7, 2);
await race(7, 0);
await race(8, 2);
