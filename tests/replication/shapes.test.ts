import assert from 'node:assert/strict';
import { test } from 'node:test';
import { EntitiesManager, Prefab } from 'retick';
import * as flat from 'retick/physics2d';
import * as solid from 'retick/physics3d';
import { ChangeTracker, DeltaReceiver } from 'retick/replication';
import { SeededRandom } from '../../ts/tools/testing/network/seeded-random.js';
import { importGenerated } from '../support/generated.js';

const ENGINES = {
  physics2d: (size: number) => flat.Shape.box(size, 1),
  physics3d: (size: number) => solid.Shape.box(size, 1, 1),
};

for (const [engine, boxOf] of Object.entries(ENGINES)) {
  const { createRunner, RigidBody, Named, Bodies, BodyType } = await importGenerated(`
simulationType: ${engine}
components:
  RigidBody: { $replicate: true, shapes: { type: uint32, replicate: true } }
  Named: { $replicate: true, name: uint32 }
filters:
  Bodies: { include: [RigidBody, Named] }`);

  const inSight = (runner) => [...runner.get(Bodies)].filter((row) => runner.get(Named).unsafe.name[row] > 0);
  const shapesOf = (runner) =>
    inSight(runner)
      .map((row) => [runner.get(Named).unsafe.name[row], runner.get(RigidBody).getCursor(row).shapes])
      .sort(([a], [b]) => a - b);

  /** Bodies come and go. Those with no name are hidden, and take shapes that seen ones have later, and others. */
  async function deltasWith(hiddenSeed: number): Promise<string[]> {
    const [server, client] = await Promise.all([0, 1].map(() => createRunner({ systems: [] })));
    const relevance = (_slot, relevant) => inSight(server).forEach((row) => relevant.add(row));
    const tracker = new ChangeTracker(server, { slot: 0, relevance });
    const receiver = new DeltaReceiver(client);
    const sent: string[] = [];
    tracker.onDelta.subscribe(({ bytes }) => {
      sent.push(Buffer.from(bytes).toString('hex'));
      receiver.apply(bytes);
    });
    const entities = server.get(EntitiesManager);
    const churn = (rows: number[], random: SeededRandom, name: number) => {
      const shapes = Array.from({ length: random.integer(1, 3) }, () => boxOf(random.integer(1, 9)));
      const prefab = Prefab.create().with(RigidBody, { type: BodyType.Static, shapes }).with(Named, { name });
      rows.push(entities.createEntity(prefab));
      while (rows.length > random.integer(5, 20)) entities.removeEntity(rows.shift());
    };
    const [seen, hidden, random, secret] = [[], [], new SeededRandom(9), new SeededRandom(hiddenSeed)];
    for (let tick = 1; tick <= 300; tick++) {
      if (hiddenSeed > 0) churn(hidden, secret, 0);
      churn(seen, random, tick);
      tracker.paused = tick % 50 > 45;
      if (tick === 200) tracker.reset(client.Simulation.tick);
      server.step();
      client.step(0);
      if (!tracker.paused) assert.deepEqual(shapesOf(client), shapesOf(server));
    }
    return sent;
  }

  test(`in ${engine} a client gets the shapes of what it sees, and the same bytes whatever is hidden`, async () => {
    const alone = await deltasWith(0);
    for (const seed of [1, 2]) {
      const other = await deltasWith(seed);
      assert.equal(
        other.findIndex((delta, index) => delta !== alone[index]),
        -1,
      );
    }
    const sizes = alone.map(({ length }) => length / 2).sort((a, b) => a - b);
    assert.ok(sizes[Math.floor(0.9 * sizes.length)] < 500, 'A new body should cost only its own shapes');
  });
}
