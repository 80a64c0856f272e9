import assert from 'node:assert/strict';
import { test } from 'node:test';
import { AbstractInputProvider, EntitiesManager, Prefab } from 'retick';
import { createRunner, Mover, Movers } from './gen/core.js';

const LINE_BYTES = 64;
const PEAK_COUNT = 20_000;
const WINDOW = 12;
const MOVER = Prefab.create().with(Mover, { x: 1, y: 1, speed: 1, slot: 1 });

class ByHand extends AbstractInputProvider {
  readonly playerSlot = 0;
  update(): void {}
  step(): void {}
}

/** Fills the world over 20 ticks, empties it, and starts again. */
class Tide {
  static readonly inject = [EntitiesManager, Movers];

  constructor(
    private readonly entities: EntitiesManager,
    private readonly movers: Movers,
  ) {}

  update(tick: number): void {
    if (tick % 41 === 0) this.entities.removeAll(this.movers);
    else if (tick % 41 <= 20) this.entities.spawn(MOVER, PEAK_COUNT / 20);
  }
}

/** Marks the cache lines that hold anything. Every value in this game is non-zero, so no copy of one escapes it. */
function markUsedLines(buffer: ArrayBuffer, lines: Set<number>): void {
  const words = new Int32Array(buffer);
  for (let word = 0; word < words.length; word++) {
    if (words[word] !== 0) lines.add(Math.floor((word * 4) / LINE_BYTES));
  }
}

async function play(predictionWindow: number): Promise<{ usedBytes: number; peakBytes: number }> {
  const { Simulation: simulation } = await createRunner({
    systems: [Tide],
    config: { maxEntities: 3 * PEAK_COUNT, predictionWindow, scratchBytes: 2 ** 22 },
    inputProvider: new ByHand(),
  });
  const lines = new Set<number>();
  let peakBytes = 0;
  for (let tick = 1; tick <= 130; tick++) {
    simulation.seal(tick - predictionWindow);
    simulation.reconcile();
    if (tick % 3 === 0) simulation.rollBackTo(simulation.verifiedTick);
    assert.equal(simulation.advance(), true);
    peakBytes = Math.max(peakBytes, simulation.exportState(tick).length);
    if (tick % 41 === 40) markUsedLines(simulation.mem.buffer, lines);
  }
  return { usedBytes: lines.size * LINE_BYTES, peakBytes };
}

test('history writes to at most (window + 2) times the peak live state, whatever is reserved', async () => {
  // A window of 1 has two saved ticks, and everything that is not history.
  const [shortest, { usedBytes, peakBytes }] = [await play(1), await play(WINDOW)];
  const states = 2 + (usedBytes - shortest.usedBytes) / peakBytes;
  assert.ok(states > WINDOW / 2 && states <= WINDOW + 2, `history has written to ${states} states`);
});
