import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { ECSRunner, EntitiesManager, Prefab } from 'retick';
import { type TileMap, tileShapes } from 'retick/maps';
import { layerShapes, MapBodies, Physics, Shape } from 'retick/physics2d';
import 'retick/register';
import { simulateMatch, syncTest } from 'retick/testing';
import {
  BodyType,
  Character,
  createRunner,
  Dig,
  Ground,
  Lava,
  RigidBody,
  Spawn,
  Transform2d,
} from './cave/gen/core.js';
import { read, sheet, tmx } from './files.js';
import { built, holds, mapOf, mapOfCells, property } from './ground.js';

const game = await import('./cave/game.js');

const cornersOf = ({ points }: Shape) => points.map(({ x, y }) => `${x},${y}`).sort();
const shapesOf = (rows: string[], layer = {}) => layerShapes(mapOf(rows, layer), 'Ground');

test('squares, half tiles and roughly drawn slopes merge into one loop of true corners', () => {
  const [loop, ...others] = shapesOf(['  /\\  ', '_/##\\ ', '######']);
  assert.deepEqual([loop.form, others], ['loop', []]);
  const corners = ['0,24', '16,24', '16,32', '48,0', '80,32', '96,32', '96,48', '0,48'];
  assert.deepEqual(cornersOf(loop), corners.sort());
});

test('a hole and tiles that touch by a corner get loops of their own', () => {
  const loops = shapesOf(['### ', '# # ', '### ', '   #']);
  assert.deepEqual(
    loops.map(({ form, points }) => [form, points.length]),
    Array(3).fill(['loop', 4]),
  );
});

test('platforms keep only their tops, lines join, and another surface leaves no wall', () => {
  const summary = (rows: string[]) =>
    shapesOf(rows).map((shape) => [cornersOf(shape).join(' '), shape.oneWay ?? shape.friction]);
  const up = { x: 0, y: -1 };
  assert.deepEqual(summary(['--- -', '~~   ']), [
    ['0,0 48,0', up],
    ['64,0 80,0', up],
    ['0,24 32,24', undefined],
  ]);
  assert.deepEqual(summary(['##=']).sort(), [
    ['0,0 0,16 32,0 32,16', undefined],
    ['32,0 32,16 48,0 48,16', 0],
  ]);
  assert.deepEqual(
    shapesOf(['##=']).map(({ form }) => form),
    ['chain', 'chain'],
  );
  assert.deepEqual(
    shapesOf([' o']).map(({ x, y, radius }) => [x, y, radius]),
    [[24, 8, 4]],
  );
  assert.deepEqual(shapesOf(['#/'], { properties: { solid: false } }), []);
});

test('a layer with more shapes or corners than one body or chain holds is split', async () => {
  const { made, physics } = await built(mapOf(['# '.repeat(1100)]));
  assert.equal(made.length, 2);
  assert.equal(physics.raycast({ x: 35_176, y: -9 }, { x: 35_176, y: 9 })?.entity, made[1]);
  const saw = shapesOf(['/'.repeat(2100), '#'.repeat(2100)]);
  assert.deepEqual(
    saw.map(({ points }) => points.length),
    [4096, 108],
  );
});

const SIZE = 12;
const WALLED = fc
  .array(fc.tuple(fc.constantFrom(0, 0, 0, 0, 0, 0, 1, 1, 2, 2, 3, 4, 5, 6), fc.nat(7)), {
    minLength: SIZE * SIZE,
    maxLength: SIZE * SIZE,
  })
  .map((cells) =>
    mapOfCells(
      SIZE,
      cells.map((given, cell) => {
        const isWall = [cell % SIZE, Math.floor(cell / SIZE)].some((at) => at % (SIZE - 1) === 0);
        return isWall ? [1, 0] : cell === 5 * SIZE + 5 ? [0, 0] : given;
      }),
    ),
  );

/** By the tiles themselves, and so independent of the outlines. */
function isSolid(map: TileMap, x: number, y: number): boolean {
  const [column, row] = [Math.floor(x / 16), Math.floor(y / 16)];
  if (column < 0 || column >= SIZE || row < 0 || row >= SIZE) return true;
  const { tiles, flips } = map.layers[0] as { tiles: Uint32Array; flips: Uint8Array };
  const tile = tiles[row * SIZE + column];
  if (tile === 1 || tile === 4) return tile === 1;
  const shapes = tileShapes(map, tile, flips[row * SIZE + column]);
  return shapes.some((shape) => holds(shape, x - column * 16, y - row * 16));
}

const RUNS = { seed: 19, numRuns: Number(process.env.RETICK_SEEDS ?? 30) };

test('on random maps, every link has ground on one side and air on the other', () => {
  const outlined = fc.property(WALLED, (map) => {
    for (const { points, form, oneWay } of layerShapes(map, 'Ground')) {
      for (let i = form === 'loop' ? 0 : 1; i < points.length && !oneWay; i++) {
        const [a, b] = [points.at(i - 1)!, points[i]];
        const length = Math.hypot(b.x - a.x, b.y - a.y);
        const [x, y] = [(b.x - a.x) / length, (b.y - a.y) / length];
        const side = (by: number) => [a.x + x * 3 - y * by, a.y + y * 3 + x * by] as const;
        if (side(-0.1).some((at) => at < 0 || at > SIZE * 16)) continue;
        assert.deepEqual([isSolid(map, ...side(0.1)), isSolid(map, ...side(-0.1))], [true, false]);
      }
    }
  });
  fc.assert(outlined, RUNS);
});

for (const [name, shape] of Object.entries({ box: Shape.box(5, 7), capsule: Shape.capsule(2, 5) })) {
  test(`a ${name} stays out of solid tiles on random maps, and comes to rest`, async () => {
    const int = (min: number, max: number) => fc.integer({ min, max });
    const presses = fc.array(fc.tuple(int(-30, 30), int(-40, 40), int(1, 15)), {
      minLength: 25,
      maxLength: 25,
    });
    const reach = name === 'box' ? [4.9, 6.9] : [3.5, 5.5];
    const probes = [-1, 0, 1].flatMap((x) => [-1, 0, 1].map((y) => [x * reach[0], y * reach[1]]));
    const stays = fc.asyncProperty(WALLED, presses, async (map, moves) => {
      const { runner, physics } = await built(map);
      const hero = runner.get(EntitiesManager).createEntity(
        Prefab.create()
          .with(Transform2d, { positionX: 88, positionY: 88 })
          .with(RigidBody, { type: BodyType.Kinematic, shapes: [shape] })
          .with(Character, { stepHeight: 4 }),
      );
      const [pose, body] = [runner.get(Transform2d).getCursor(hero), runner.get(RigidBody).getCursor(hero)];
      const walk = (ticks: number, speed: number): string => {
        for (let tick = 0; tick < ticks; tick++) {
          body.velocityX = speed;
          physics.move(hero);
          const { positionX, positionY } = pose;
          const sunk = probes.some(([x, y]) => isSolid(map, positionX + x, positionY + y));
          assert.equal(sunk, false, `in the ground at ${positionX}, ${positionY}`);
        }
        return `${pose.positionX}, ${pose.positionY}`;
      };
      for (const [speed, jump, ticks] of moves) {
        if (jump % 2) body.velocityY = jump * (jump % 7 ? 10 : 300);
        runner.get(Character).set(hero, { dropThrough: jump % 10 === 0 });
        walk(ticks, speed * (speed % 5 ? 6 : 200));
      }
      // Walking one way ends in a corner.
      const speed = moves[0][0] < 0 ? -90 : 90;
      const rest = walk(400, speed);
      for (let tick = 0; tick < 5; tick++) assert.equal(walk(1, speed), rest);
      runner.dispose();
    });
    await fc.assert(stays, RUNS);
  });
}

test('objects become bodies, sensors and spawn points', async () => {
  const concave = '<polygon points="0,0 30,0 30,30 20,30 20,10 0,10"/>';
  const tileset = sheet('<tile id="0"><objectgroup><object width="8" height="16"/></objectgroup></tile>');
  const { map } = await read(
    tmx(`${tileset}<objectgroup>
      <object id="1" x="100" width="40" height="10" rotation="90">${property('solid', true)}</object>
      <object id="2" x="200">${property('sensor', true)}${concave}</object>
      <object id="3" x="300" type="rock">${concave}</object>
      <object id="4" x="400" type="rock" width="40" height="20"><ellipse/></object>
      <object id="5" x="500" y="32" gid="1" width="32" height="32"/>
      <object id="6" x="600" type="constructor" width="9" height="9"/>
    </objectgroup>`),
  );
  const { runner, made, physics } = await built(map, { prefabs: { rock: Prefab.create().with(RigidBody) } });
  const at = (x: number, y: number) => physics.overlapPoint({ x, y }, { sensors: true })[0]?.entity;
  assert.deepEqual([at(95, 35), at(120, 5)], [0, undefined]);
  assert.deepEqual([at(225, 25), at(205, 25), physics.overlapPoint({ x: 225, y: 25 })], [1, undefined, []]);
  assert.deepEqual([at(325, 25), at(305, 25), at(438, 10), at(438, 2)], [2, undefined, 3, undefined]);
  assert.deepEqual([at(515, 5), at(517, 5)], [4, undefined]);
  assert.equal(physics.massOf(2).mass, 500 / 256);
  const { Static, Dynamic } = BodyType;
  assert.deepEqual(
    made.map((entity) => runner.get(RigidBody).getCursor(entity).type),
    [Static, Static, Dynamic, Dynamic, Static],
  );
});

test('a crate falls into the lava when the tile under it goes', async () => {
  const runner = await ECSRunner.create(game);
  const [crate, spawn] = [2, 3].map((entity) => runner.get(Transform2d).getCursor(entity));
  assert.deepEqual([spawn.positionX, runner.get(Spawn).getCursor(3).team], [88, 2]);
  runner.step(120);
  assert.deepEqual([Math.round(crate.positionY), runner.get(Physics).isAsleep(2)], [27, true]);
  runner.addRPC(Dig, { column: 2, row: 2, tile: 0 });
  const events = Array.from({ length: 60 }, () => (runner.step(), runner.get(Physics).events)).flat();
  const burns = events.filter(({ type }) => type === 'sensorBegin');
  assert.deepEqual(
    burns.map(({ a, b }) => [runner.get(Lava).has(a), b]),
    [[true, 2]],
  );
  assert.equal(Math.round(crate.positionY), 59);
  assert.equal(runner.get(RigidBody).getCursor(1).shapes.length, 1);
  runner.dispose();
});

test('changed tiles roll back, and reach late joiners', async () => {
  await syncTest({ game, players: 2, ticks: 200 });
  const { activity } = await simulateMatch({ game, players: 3, seconds: 8, seed: 4 });
  assert.notEqual(activity.rollbacks, 0);
});

test('a changing layer gains bodies as it needs them', async () => {
  const map = mapOf(Array(40).fill(' '.repeat(40)));
  const runner = await createRunner({
    systems: [],
    setup: (created) =>
      void created.get(MapBodies).add(map, { grids: { Ground: { tiles: created.get(Ground).tile } } }),
  });
  const [physics, { tile }] = [runner.get(Physics), runner.get(Ground)];
  for (const [number, found] of [
    [7, 1],
    [0, 0],
  ]) {
    tile.fill(number);
    runner.step();
    assert.equal(physics.overlapPoint({ x: 632, y: 632 }).length, found);
    assert.equal(runner.get(EntitiesManager).count, 2);
  }
  runner.dispose();
});

test('a mistake is refused with its place', async () => {
  const objects = async (inside: string) => (await read(tmx(`<objectgroup>${inside}</objectgroup>`))).map;
  const box = (inside: string) => objects(`<object id="7" type="a" width="9" height="9">${inside}</object>`);
  const rock = { prefabs: { a: Prefab.create().with(RigidBody) } };
  await assert.rejects(built(await box(property('solid', 'yes'))), /Object 7 .* solid = "yes".* a bool/);
  await assert.rejects(built(await box(property('friction', -1)), rock), /Object 7 .*friction must be/);
  await assert.rejects(built(await box(''), { prefabs: { a: {} as Prefab } }), /prefabs\["a"\] must be/);
  const bow = await objects('<object id="7" type="a"><polygon points="0,0 9,9 9,0 0,20"/></object>');
  await assert.rejects(built(bow, rock), /Object 7 .* crosses itself/);
  await assert.rejects(built(mapOf(['#'], { properties: { mask: 'all' } })), /The layer "Ground" has/);

  const add = (runner: ECSRunner, map: TileMap) =>
    void runner.get(MapBodies).add(map, { grids: { Ground: { tiles: runner.get(Ground).tile } } });
  const wide = mapOfCells(1, [[300, 0]]);
  await assert.rejects(createRunner({ systems: [], setup: (runner) => add(runner, wide) }), /hold tile 300/);
  class Late {
    update = () => add(late, mapOf(['#']));
  }
  const late = await createRunner({ systems: [Late] });
  assert.throws(() => late.step(), /only setup can give MapBodies grids/);
});
