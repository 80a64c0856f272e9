import { inTurns, type Workload } from '../harness/suite.js';

const COLUMNS = 12;
const RING = 32;
const DEPTH = 8;

/** The best that plain JavaScript does with no engine: bare typed arrays, and one copy of them for each tick. */
function oneFloor(count: number): Workload {
  const stateBytes = count * COLUMNS * 4;
  const bytes = new Uint8Array(stateBytes * (RING + 1));
  const column = (index: number): Float32Array => new Float32Array(bytes.buffer, index * count * 4, count);
  const [x, y, previousX, previousY, velocityX, velocityY] = [0, 1, 2, 3, 4, 5].map(column);
  const entities = Int32Array.from({ length: count }, (_, row) => row);
  const slot = (tick: number): number => stateBytes * (1 + (tick % RING));

  function step(tick: number): void {
    for (let i = 0; i < entities.length; i++) {
      const e = entities[i];
      previousX[e] = x[e];
      previousY[e] = y[e];
      x[e] += velocityX[e];
      y[e] += velocityY[e];
    }
    bytes.copyWithin(slot(tick), 0, stateBytes);
  }

  velocityX.fill(1);
  velocityY.fill(2);
  step(0);
  let tick = 0;
  return {
    run() {
      bytes.copyWithin(0, slot(tick), slot(tick) + stateBytes);
      for (let next = tick + 1; next <= tick + DEPTH; next++) step(next);
      tick++;
    },
    check(runs) {
      if (x[count - 1] !== runs + DEPTH) throw new Error('The floor computed a wrong position');
    },
  };
}

export function floor({ count, runners = 1 }: { count: number; runners?: number }): Workload {
  return inTurns(Array.from({ length: runners }, () => oneFloor(count)));
}
