// Prints the bytes of JavaScript heap that a warm frame of one of these games allocates. allocation.test.ts runs it.
import { getHeapSpaceStatistics } from 'node:v8';
import {
  AbstractInputProvider,
  ColumnOps,
  EntitiesManager,
  Prefab,
  PRNG,
  ECSRunner,
  type RunnerOptions,
} from 'retick';
import { MathOps } from 'retick/math';
import { Physics, Shape } from 'retick/physics2d';
import { Collision } from 'retick/scene';
import * as bodies from '../physics2d/gen/core.js';
import {
  Banner,
  Chosen,
  Clock,
  Fire,
  Fired,
  Mover,
  Movers,
  Pace,
  Plan,
  Route,
  Say,
  schema,
  Spark,
  Sparks,
  Steer,
} from './gen/core.js';

const WARM_UP_FRAMES = 30_000;
const FRAMES = 2000;

interface Game extends Pick<RunnerOptions, 'drainInputs' | 'inputProvider'> {
  schema?: typeof schema;
  system(runner: ECSRunner): (tick: number) => void;
}

/** Each frame's input is four ticks late. */
class LateInputs extends AbstractInputProvider {
  readonly playerSlot = 0;
  private readonly entry = { tick: 0, slot: 1, type: 1, seq: 0, payload: new Uint8Array(16) };

  update(): void {
    const { simulation, entry } = this;
    while (simulation.tick < 4) simulation.advance();
    entry.tick = entry.seq = simulation.verifiedTick + 1;
    simulation.addInput(entry);
    simulation.seal(entry.tick);
    simulation.advance();
  }

  step(): void {}
}

function loops(runner: ECSRunner): () => void {
  const [movers, ops, random, clock] = [
    runner.get(Movers),
    runner.get(ColumnOps),
    runner.get(PRNG),
    runner.get(Clock),
  ];
  const { x, y, speed } = runner.get(Mover).unsafe;
  return () => {
    for (const entity of movers) x[entity] += speed[entity];
    const { entities } = movers;
    for (let i = 0; i < entities.length; i++) y[entities[i]] = MathOps.sin(x[entities[i]]);
    ops.multiplyAdd(movers, x, speed, -0.5, x);
    ops.clamp(movers, x, x, -100.5, 100.5);
    speed[0] = random.getFloat();
    clock.turns += random.getRandomInt(0, 3);
    clock.angle = clock.turns % 360;
  };
}

function spawning(runner: ECSRunner): (tick: number) => void {
  const [entities, sparks, spark] = [runner.get(EntitiesManager), runner.get(Sparks), runner.get(Spark)];
  const prefab = Prefab.create().with(Spark, { age: 1, parent: 0 });
  return (tick) => {
    for (const entity of sparks) if (++spark.unsafe.age[entity] > 4) entities.removeEntity(entity);
    entities.addComponent(entities.createEntity(prefab), Chosen);
    entities.spawn(prefab, tick % 5);
  };
}

function physics(runner: ECSRunner): () => void {
  const { BodyType, Character, RigidBody, Transform2d } = bodies;
  const [entities, world] = [runner.get(EntitiesManager), runner.get(Physics)];
  const add = (positionX: number, positionY: number, body: object) =>
    entities.createEntity(Prefab.create().with(Transform2d, { positionX, positionY }).with(RigidBody, body));
  add(0, -0.5, { type: BodyType.Static, shapes: [Shape.box(50, 0.5)] });
  const ball = add(0, 1, { shapes: [Shape.circle(0.5, { restitution: 1 })] });
  const crate = add(3, 0.5, { shapes: [Shape.box(0.5, 0.5)] });
  const walker = add(6, 1, { type: BodyType.Kinematic, shapes: [Shape.capsule(0.5, 0.3)] });
  entities.addComponent(walker, Character);
  const joint = world.addJoint({ type: 'drag', b: crate, maxForce: 1 });
  const [from, to, probe] = [{ x: 3, y: 9 }, { x: 3, y: -1 }, Shape.circle(1)];
  const [push, settings, notes] = [{ x: 0, y: 1 }, { target: from }, runner.get(bodies.Notes)];
  return () => {
    world.applyForce(crate, push);
    world.setJoint(joint, settings);
    world.move(walker);
    for (const event of world.events) if (event.b === ball) notes.events++;
    notes.hits =
      world.raycastAll(from, to).length + world.overlap(probe, to).length + world.contactsOf(crate).length;
    notes.digest = world.castShape(probe, from, to)!.entity;
  };
}

const say = { words: 'gg é語🙂' };
const route = { first: { pace: Pace.Run }, legs: [{ to: { x: 1, y: 2 } }, { pace: Pace.Run }] };
const steer = { x: 0, y: -2, boost: true };
const fire = { power: 3, spread: [1, 2], target: 3 };

const GAMES: Record<string, Game> = {
  loops: { system: loops },
  spawning: { system: spawning },
  inputs: {
    drainInputs(tick, addRPC) {
      steer.x = (tick % 3) - 1;
      addRPC(Steer, steer);
      addRPC(Fire, fire);
      addRPC(Fire);
    },
    system(runner) {
      const [inputs, { x, speed }] = [runner.get(AbstractInputProvider), runner.get(Mover).unsafe];
      return (tick) => {
        for (const { data, meta } of inputs.collectTickRPCs(tick, Steer)) x[meta.playerSlot] = data.x;
        for (const { data } of inputs.collectTickRPCs(tick, Fire)) speed[data.target] = data.power;
      };
    },
  },
  text: {
    drainInputs: (_tick, addRPC) => addRPC(Say, say),
    system(runner) {
      const [inputs, banner, clock] = [
        runner.get(AbstractInputProvider),
        runner.get(Banner),
        runner.get(Clock),
      ];
      return (tick) => {
        for (const { data } of inputs.collectTickRPCs(tick, Say)) banner.words = data.words;
        clock.turns = banner.words.length;
      };
    },
  },
  structs: {
    drainInputs: (_tick, addRPC) => addRPC(Route, route),
    system(runner) {
      const [inputs, plan] = [runner.get(AbstractInputProvider), runner.get(Plan)];
      return (tick) => {
        for (const { data } of inputs.collectTickRPCs(tick, Route)) {
          plan.first = data.first;
          plan.legs = data.legs;
        }
        plan.first.to.x = plan.legs[0].to.y;
      };
    },
  },
  signals: {
    system(runner) {
      const [fired, event] = [runner.get(Fired), { x: 5, shooter: 2 }];
      return (tick) => fired.emit(tick, event);
    },
  },
  collision: {
    system(runner) {
      const { x, y } = runner.get(Mover).unsafe;
      const index = runner.get(Collision).createIndex({ filter: runner.get(Movers), x, y, radius: 0.75 });
      return () => {
        x[0] = index.findPairs().count;
        index.pushApart(1, 0.5);
      };
    },
  },
  physics: { schema: bodies.schema, system: physics },
  rollbacks: { system: spawning, inputProvider: new LateInputs() },
  fractions: {
    system(runner) {
      const clock = runner.get(Clock);
      return () => void (clock.angle += 0.3);
    },
  },
  littering: { system: (runner) => () => void Reflect.set(runner, 'litter', {}) },
};

const youngBytes = (): number =>
  getHeapSpaceStatistics().find(({ space_name: name }) => name === 'new_space')?.space_used_size ?? NaN;

const game = GAMES[process.argv[2]];
class System {
  static readonly inject = [];
  update = (_tick: number): void => {};
}
const runner = await ECSRunner.create({
  schema,
  ...game,
  systems: [System],
  config: { maxEntities: 200, fps: 50 },
  setup(self) {
    const mover = Prefab.create().with(Mover, (i) => ({ x: i, speed: 0.5 }));
    if (!game.schema) self.get(EntitiesManager).spawn(mover, 40);
    self.get(System).update = game.system(self);
  },
});
runner.start();

function bytesOfFrames(frames: number): number {
  const before = youngBytes();
  for (let frame = 0; frame < frames; frame++) runner.update(20);
  return youngBytes() - before;
}

for (let frames = 0; frames < WARM_UP_FRAMES; frames += FRAMES) bytesOfFrames(FRAMES);
gc?.();
const bytes = bytesOfFrames(2 * FRAMES) - bytesOfFrames(FRAMES);
console.log(JSON.stringify({ bytesPerFrame: bytes / FRAMES, ticks: runner.Simulation.tick }));
