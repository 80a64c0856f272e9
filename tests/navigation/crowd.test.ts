import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { Navigation, UnitStatus } from 'retick/navigation';
import { Field, Unit, Units } from './gen/core.js';
import { block, herd, order, RADII, wallWithGap } from './herd.js';
import { centre, openField, seeded, squares, terrains, touchesWall } from './support.js';

const atMost = (value, limit, what) => assert.ok(value <= limit, `${what}: ${value} is over ${limit}`);
const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;

test('1,000 units pass a gap, gather round the goal and come to an exact rest', async (t) => {
  const crowd = await herd(block(1000, 25, 0.9, { x: 2, y: 2, ...order(52, 21) }), { paint: wallWithGap });
  const { x, y, velocityX, velocityY, status } = crowd;
  const [lastX, lastY] = [velocityX.slice(), velocityY.slice()];
  let [reversals, overlapOnTheWay, lastWalk] = [0, 0, 0];
  const ticks = crowd.runToRest(3600, (tick) => {
    for (let unit = 0; unit < 1000; unit++) {
      // Turning back from one tick to the next, at about a tenth of its speed or more.
      if (velocityX[unit] * lastX[unit] + velocityY[unit] * lastY[unit] < -0.36) reversals++;
    }
    lastX.set(velocityX);
    lastY.set(velocityY);
    if (status.includes(UnitStatus.Moving)) lastWalk = tick;
    if (tick % 120 === 0) overlapOnTheWay = Math.max(overlapOnTheWay, crowd.worstOverlap());
  });
  const figures = {
    seconds: [ticks / 60, 40],
    secondsFromLastArrivalToRest: [(ticks - lastWalk) / 60, 2],
    reversalsOfEachUnit: [reversals / 1000, 5],
    overlapOnTheWay: [overlapOnTheWay, 0.4],
    overlapAtRest: [crowd.worstOverlap(), 0.08],
    centreFromGoal: [Math.hypot(mean(x) - 52, mean(y) - 21), 3],
    furthestFromGoal: [Math.max(...x.map((_, unit) => Math.hypot(x[unit] - 52, y[unit] - 21))), 14],
  };
  for (const [name, [value]] of Object.entries(figures)) t.diagnostic(`${name} ${value.toFixed(2)}`);
  for (const [name, [value, limit]] of Object.entries(figures)) atMost(value, limit, name);
  assert.deepEqual(new Set(status), new Set([UnitStatus.Arrived]));
  assert.equal(crowd.grids[0].fieldsComputed, 1);

  const rested = [x.slice(), y.slice()];
  crowd.runner.step(300);
  assert.deepEqual([x.slice(), y.slice()], rested);
});

for (const fps of [10, 60]) {
  test(`at ${fps} ticks a second, one unit goes straight to its goal at its speed, with no field`, async () => {
    const crowd = await herd([{ x: 5, y: 5, ...order(23.25, 14.125) }], { fps });
    const ticks = crowd.runToRest(1000, () =>
      atMost(Math.abs(crowd.x[0] - 5 - 2 * (crowd.y[0] - 5)), 1e-3, 'drift'),
    );
    assert.deepEqual([crowd.x[0], crowd.y[0], crowd.status[0]], [23.25, 14.125, UnitStatus.Arrived]);
    atMost(Math.abs(ticks / fps - Math.hypot(18.25, 9.125) / 6), 0.25, 'delay');
    assert.equal(crowd.grids[0].fieldsComputed, 0);
  });
}

test('units that meet head on pass each other, alone or in crowds through one gap', async () => {
  for (const count of [1, 60]) {
    const east = block(count, 6, 1, { x: 15, y: 20, ...order(55, 20) });
    const west = block(count, 6, 1, { x: 42, y: 20, ...order(8, 20) });
    const crowd = await herd([...east, ...west], { paint: wallWithGap });
    atMost(crowd.runToRest(3000), count === 1 ? 450 : 2000, 'ticks');
    assert.ok(
      crowd.x.every((x, unit) => Math.abs(x - (unit < count ? 55 : 8)) < 6),
      'one stopped short',
    );
  }
});

test('a walker pushes an idle unit aside, and goes round one that has no speed', async () => {
  const crowd = await herd([
    { x: 5, y: 20, ...order(25, 20) },
    { x: 10, y: 20, speed: 0, kind: 1 },
    { x: 25, y: 20 },
  ]);
  atMost(
    crowd.runToRest(600, () => atMost(crowd.worstOverlap(), 0.1, 'overlap')),
    300,
    'ticks',
  );
  assert.deepEqual([crowd.x[1], crowd.y[1]], [10, 20]);
  atMost(Math.hypot(crowd.x[0] - 25, crowd.y[0] - 20), 0.05, 'the miss');
  assert.equal(crowd.status[2], UnitStatus.Idle);
});

test('a unit that is too wide for a gap waits beside it, and goes on when it is widened', async () => {
  const crowd = await herd(
    [0, 1].map((kind) => ({ x: 25, y: 10 + 3 * kind, kind, ...order(40, 20) })),
    {
      paint(cost) {
        wallWithGap(cost);
        cost.fill(0, { x: 30, y: 19, width: 2, height: 3 });
      },
    },
  );
  crowd.runToRest(600);
  assert.deepEqual([...crowd.status], [UnitStatus.Arrived, UnitStatus.Unreachable]);
  atMost(Math.hypot(crowd.x[1] - 29.1, crowd.y[1] - 20), 0.01, 'the miss');
  crowd.cost.fill(1, { x: 30, y: 19, width: 2, height: 1 });
  crowd.runToRest(600);
  assert.deepEqual([crowd.status[1], Math.round(crowd.x[1] / 4)], [UnitStatus.Arrived, 10]);
});

test('units on one spot spread out, and those under a new wall walk out of it', async () => {
  const crowd = await herd(block(50, 1, 0, { x: 20, y: 20 }));
  atMost(crowd.runToRest(600), 120, 'ticks');
  atMost(crowd.worstOverlap(), 0.05, 'overlap');
  crowd.cost.fill(0, { x: 18, y: 18, width: 4, height: 4 });
  atMost(crowd.runToRest(600), 200, 'ticks');
  assert.deepEqual(
    [...crowd.x].filter((x, unit) => !crowd.cost.get(Math.floor(x), Math.floor(crowd.y[unit]))),
    [],
  );
});

test('a crowd that overfills a dead end still comes to rest', async () => {
  const crowd = await herd(block(200, 15, 0.9, { x: 15, y: 14, ...order(35, 20) }), {
    paint(cost) {
      cost.fill(0, { x: 30, y: 0, width: 40, height: 41 });
      cost.fill(1, { x: 30, y: 19, width: 2, height: 3 });
      cost.fill(1, { x: 32, y: 18, width: 5, height: 5 });
    },
  });
  atMost(crowd.runToRest(3000), 1800, 'ticks');
});

test('on any terrain and at any speed, no unit enters a wall, and a lone one arrives if it can', async () => {
  const property = fc.asyncProperty(
    terrains,
    fc.nat(),
    fc.constantFrom(8, 30, 500),
    fc.nat(1),
    fc.constantFrom(1, 25),
    async (layer, seed, speed, kind, count) => {
      const cells = squares(layer, kind + 1);
      const open = [...cells.keys()].filter((cell) => cells[cell]);
      fc.pre(open.length > 0);
      const random = seeded(seed);
      const pick = () => centre(open[Math.floor(random() * open.length)]);
      const [from, to] = [pick(), pick()].map(({ x, y }) => ({ x: x + kind / 2, y: y + kind / 2 }));
      const crowd = await herd(block(count, 1, 0, { ...from, speed, kind, ...order(to.x, to.y) }), {
        paint: (cost) => cost.write(layer),
      });
      const canReach = crowd.grids[kind].canReach(from, to);
      crowd.runToRest(count === 1 ? 3000 : 150, () => {
        for (let unit = 0; unit < count; unit++) {
          const at = { x: crowd.x[unit], y: crowd.y[unit] };
          if (touchesWall(layer, at, RADII[kind] * 0.7)) assert.fail(`a wall at ${at.x}, ${at.y}`);
        }
      });
      if (count === 1) assert.equal(crowd.status[0], canReach ? UnitStatus.Arrived : UnitStatus.Unreachable);
      crowd.runner.dispose();
    },
  );
  await fc.assert(property, {
    numRuns: Number(process.env.NAVIGATION_RUNS ?? 30),
    seed: 7,
    endOnFailure: true,
  });
});

test('a unit with a number that cannot be is named, and a step between ticks is refused', async () => {
  for (const bad of [{ x: NaN }, { goalY: Infinity }, { speed: -1 }, { kind: 2 }, { status: 4 }]) {
    const crowd = await herd([
      { x: 1, y: 1, ...order(9, 9) },
      { x: 5, y: 5, ...bad },
    ]);
    assert.throws(() => crowd.runner.step(), /Entity 1 of a crowd has/);
    assert.equal(crowd.x[0], 1);
  }
  const { runner, grid, createGrid } = await openField();
  const { unsafe } = runner.get(Unit);
  const create = (options) => () =>
    runner.get(Navigation).createCrowd({ ...unsafe, filter: runner.get(Units), grid, ...options });
  assert.throws(() => create({ speed: 2 })().step(), { code: 'OutsideTick' });
  assert.throws(create({ x: unsafe.kind }), /x must be float32 or float64 or fix16, not uint8/);
  assert.throws(create({ timer: undefined }), /timer must be a column of this world/);
  assert.throws(create({ speed: NaN }), /speed must be a column or a finite number/);
  assert.throws(create({ grid: [grid, grid], kind: undefined }), /needs a kind column/);
  assert.throws(create({ grid: [] }), /1 to 16 grids, not 0/);
  assert.throws(create({ grid: runner.get(Field).cost }), /must come from createGrid/);
  assert.throws(create({ grid: createGrid({ radius: 0 }) }), /radius above 0/);
  assert.throws(create({ filter: Units }), /the instance, not its class/);
  assert.throws(create({ radius: 1 }), { code: 'UnknownOption' });
});
