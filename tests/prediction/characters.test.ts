import assert from 'node:assert/strict';
import { test } from 'node:test';
import { AbstractInputProvider, EntitiesManager, Prefab } from 'retick';
import * as physics2d from 'retick/physics2d';
import * as physics3d from 'retick/physics3d';
import { simulateMatch } from 'retick/testing';
import { importGenerated } from '../support/generated.js';
import { game, WALL_X } from './walker/game.js';
import { Character, Jump, Player, Run, Transform2d } from './walker/gen/core.js';

test('a predicted character climbs, jumps and stops at walls just as on the referee', async () => {
  await simulateMatch({
    game,
    referee: true,
    script: async (match) => {
      let direction = 0;
      const inputs = (tick, addRPC) => {
        addRPC(Run, { x: direction });
        if (direction < 0 && tick % 90 === 0) addRPC(Jump, {});
      };
      const { runner } = await match.join({ replica: true, roundTripMs: 200, jitterMs: 0, inputs });
      await match.run(1500);
      const { stats } = runner.Simulation;
      const corrections = stats.rollbacks;
      const hero = runner.get(Player).hero.get(0);
      const { positionX, positionY } = runner.get(Transform2d).unsafe;
      direction = 1;
      await match.run(50);
      assert.ok(positionX[hero] > 0, 'it moves at once');
      await match.runUntil(() => positionY[hero] > 1.2, 2000);
      for (direction of [1, -1]) {
        await match.runUntil(() => positionX[hero] * direction > WALL_X - 0.81, 6000);
        await match.run(300);
        assert.ok(positionX[hero] * direction < WALL_X - 0.8, `it is at ${positionX[hero]}`);
        assert.equal(runner.get(Character).unsafe.onWall[hero], 1);
      }
      assert.equal(stats.rollbacks, corrections);
    },
  });
});

test('so does one in three dimensions', async () => {
  const gen = await importGenerated(`
simulationType: physics3d
components:
  Ownership: { slot: { type: int16, default: -1, replicate: true } }
  Transform3d: { $replicate: true }
  RigidBody: { $replicate: true, shapes: { type: uint32, replicate: true } }
  Character: { $replicate: true }
singletons:
  PhysicsSettings: { $replicate: true }
inputs:
  Run: { $held: true, x: int8 }
filters:
  Heroes: { include: [Character] }
`);
  class RunSystem {
    static readonly predicted = true;
    static readonly inject = [AbstractInputProvider, physics3d.Physics, gen.RigidBody, gen.Heroes];

    constructor(inputs, physics, bodies, heroes) {
      this.update = (tick) => {
        for (const { data } of inputs.collectTickRPCs(tick, gen.Run)) {
          bodies.unsafe.velocityX[heroes.entities[0]] = data.x;
          physics.move(heroes.entities[0]);
        }
      };
    }
  }
  const box = (type, at, ...halves) =>
    Prefab.create()
      .with(gen.Transform3d, at)
      .with(gen.RigidBody, { type, shapes: [physics3d.Shape.box(...halves)] });
  const prefabs = [
    box(gen.BodyType.Static, { positionY: -0.5 }, 9, 0.5, 9),
    box(gen.BodyType.Static, { positionX: 2.5 }, 0.5, 3, 9),
    box(gen.BodyType.Kinematic, { positionY: 0.6 }, 0.5, 0.5, 0.5)
      .with(gen.Character)
      .with(gen.Ownership, { slot: 0 }),
  ];
  const setup = (runner) => prefabs.forEach((prefab) => runner.get(EntitiesManager).createEntity(prefab));
  await simulateMatch({
    game: { schema: gen.schema, systems: [RunSystem], setup, config: { maxEntities: 8, maxPlayers: 1 } },
    referee: true,
    script: async (match) => {
      let x = 0;
      const inputs = (_tick, addRPC) => addRPC(gen.Run, { x });
      const { runner } = await match.join({ replica: true, roundTripMs: 200, jitterMs: 0, inputs });
      await match.run(1000);
      const corrections = runner.Simulation.stats.rollbacks;
      const hero = runner.get(gen.Transform3d).getCursor(runner.get(gen.Heroes).entities[0]);
      x = 4;
      await match.run(50);
      assert.ok(hero.positionX > 0, 'it moves at once');
      await match.run(800);
      assert.deepEqual([hero.positionX.toFixed(1), hero.positionY.toFixed(1)], ['1.5', '0.5']);
      assert.equal(runner.Simulation.stats.rollbacks, corrections);
    },
  });
});

for (const [engine, { Physics, Shape }, Transform] of [
  ['physics2d', physics2d, 'Transform2d'],
  ['physics3d', physics3d, 'Transform3d'],
] as const) {
  test(`in ${engine} a predicted character can take shapes that no body had, with no correction`, async () => {
    const gen = await importGenerated(`
simulationType: ${engine}
components:
  Ownership: { slot: { type: int16, default: -1, replicate: true } }
  ${Transform}: { $replicate: true }
  RigidBody: { $replicate: true, shapes: { type: uint32, replicate: true } }
  Character: { $replicate: true }
singletons:
  PhysicsSettings: { $replicate: true }
inputs:
  Crouch: { $held: true, depth: uint8 }
filters:
  Heroes: { include: [Character] }
`);
    const box = (...halves) => [Shape.box(...halves.slice(0, engine === 'physics2d' ? 2 : 3))];
    class CrouchSystem {
      static readonly predicted = true;
      static readonly inject = [AbstractInputProvider, Physics, gen.RigidBody, gen.Heroes];

      constructor(inputs, physics, bodies, heroes) {
        this.update = (tick) => {
          const [hero] = heroes.entities;
          for (const { data } of inputs.collectTickRPCs(tick, gen.Crouch)) {
            if (tick % 4 === 0) bodies.set(hero, { shapes: box(0.5, 1 - data.depth / 4, 0.5) });
            physics.move(hero);
          }
        };
      }
    }
    const body = (type, positionY, shapes) =>
      Prefab.create().with(gen[Transform], { positionY }).with(gen.RigidBody, { type, shapes });
    const prefabs = [
      body(gen.BodyType.Static, -0.5, box(9, 0.5, 9)),
      body(gen.BodyType.Kinematic, 1.1, box(0.5, 1, 0.5))
        .with(gen.Character)
        .with(gen.Ownership, { slot: 0 }),
    ];
    const setup = (runner) => prefabs.forEach((prefab) => runner.get(EntitiesManager).createEntity(prefab));
    await simulateMatch({
      game: { schema: gen.schema, systems: [CrouchSystem], setup, config: { maxEntities: 8, maxPlayers: 1 } },
      referee: true,
      script: async (match) => {
        let depth = 0;
        const inputs = (_tick, addRPC) => addRPC(gen.Crouch, { depth });
        const { runner } = await match.join({ replica: true, roundTripMs: 300, jitterMs: 0, inputs });
        await match.run(1500);
        const corrections = runner.Simulation.stats.rollbacks;
        const hero = runner.get(gen[Transform]).getCursor(runner.get(gen.Heroes).entities[0]);
        depth = 2;
        await match.run(250);
        assert.ok(hero.positionY < 0.95, 'it sinks before the referee has answered');
        await match.run(800);
        assert.equal(hero.positionY.toFixed(1), '0.5');
        assert.equal(runner.Simulation.stats.rollbacks, corrections);
      },
    });
  });
}
