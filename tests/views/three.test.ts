import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { disposeView, EntityInstances, EntityViews } from 'retick/three';
import * as three from 'three';
import { Verb } from './fixture/game.js';
import { createSpace, positionAt, turnOf } from './space.js';

const newMesh = (count = 0) =>
  new three.InstancedMesh(new three.BoxGeometry(), new three.MeshBasicMaterial(), count);

function assertMatrix(mesh: three.InstancedMesh, instance: number, expected: three.Matrix4): void {
  const { elements } = mesh.getMatrixAt(instance, new three.Matrix4());
  const isNear = elements.every((cell, i) => Math.abs(cell - expected.elements[i]) < 1e-4);
  assert.ok(isNear, `${elements.join()} is not ${expected.elements.join()}`);
}

/** Notes the name of each thing as it is disposed of. */
function watcher() {
  const freed: string[] = [];
  const watch = <Thing>(name: string, thing: Thing): Thing => {
    (thing as three.Material).addEventListener('dispose', () => freed.push(name));
    return thing;
  };
  return { freed, watch };
}

test('objects join their parent, are placed, and leave it', async () => {
  const { runner, script, filter, pose, show, draw } = await createSpace();
  const parent = new three.Scene();
  const create = () => Object.assign(new three.Group(), { matrixAutoUpdate: false });
  const views = show(new EntityViews(runner, { filter, parent, create, pose }));
  script.order(1, Verb.Spawn, 1, 3);
  script.order(1, Verb.Face, 1, 1);
  script.order(2, Verb.Remove, 1);
  draw(1);
  assert.equal(parent.children[0], views.get(0));
  const { matrix } = parent.children[0];
  assert.deepEqual(new three.Vector3().setFromMatrixPosition(matrix), positionAt(3));
  assert.ok(new three.Quaternion().setFromRotationMatrix(matrix).angleTo(turnOf(1)) < 1e-3, 'it is turned');
  draw(2);
  assert.equal(parent.children.length, 0);
});

test('a pose with no rotation leaves the turn that the game gave', async () => {
  const { runner, script, filter, dot, show, draw } = await createSpace();
  const create = () => new three.Group().rotateX(1);
  const views = show(new EntityViews(runner, { filter, parent: new three.Scene(), create, pose: dot }));
  script.order(1, Verb.Spawn, 1);
  draw(1);
  assert.equal(views.get(0)?.rotation.x.toFixed(6), '1.000000');
});

test('a view frees what its create made, once no other view uses it', async () => {
  const { runner, script, filter, dot, show, draw } = await createSpace();
  const { freed, watch } = watcher();
  const given = {
    geometry: watch('given', new three.BoxGeometry()),
    map: watch('given', new three.Texture()),
  };
  let cached: three.Material | undefined;
  const create = (entity: number) => {
    const own = <Thing>(name: string, thing: Thing): Thing => watch(`${name} ${dot.name[entity]}`, thing);
    const uniforms = { maps: { value: [own('uniform', new three.Texture())] } };
    const materials = [
      own(
        'material',
        new three.MeshBasicMaterial({ map: given.map, alphaMap: own('map', new three.Texture()) }),
      ),
      new three.ShaderMaterial({ uniforms }),
      (cached ??= watch('cached', new three.MeshBasicMaterial())),
    ];
    const inner = new three.Mesh(own('geometry', new three.BoxGeometry()), materials);
    return new three.Mesh(given.geometry, cached).add(inner, own('light', new three.PointLight()));
  };
  const views = show(new EntityViews(runner, { filter, parent: new three.Scene(), create }));
  script.order(1, Verb.Spawn, 1);
  script.order(1, Verb.Spawn, 2);
  script.order(2, Verb.Remove, 1);
  draw(1);
  views.get(0)?.add(new three.Mesh(watch('attached later', new three.BoxGeometry())));
  draw(2);
  const partsOf = (name: number) =>
    ['geometry', 'light', 'map', 'material', 'uniform'].map((part) => `${part} ${name}`);
  assert.deepEqual(freed.splice(0).sort(), partsOf(1));
  views.dispose();
  assert.deepEqual(freed.sort(), ['cached', ...partsOf(2)]);
});

test('a pooled view keeps its parts until disposeView', async () => {
  const { runner, script, filter, show, draw } = await createSpace();
  const { freed, watch } = watcher();
  const pool: three.Mesh[] = [];
  const create = () => pool.pop() ?? new three.Mesh(watch('geometry', new three.BoxGeometry()));
  show(
    new EntityViews(runner, {
      filter,
      parent: new three.Scene(),
      create,
      destroy: (view) => pool.push(view),
    }),
  );
  for (let tick = 1; tick <= 4; tick++) {
    script.order(tick, tick % 2 === 1 ? Verb.Spawn : Verb.Remove, 1);
    draw(tick);
  }
  assert.deepEqual([pool.length, freed], [1, []]);
  disposeView(pool[0]);
  disposeView(pool[0]);
  assert.deepEqual(freed, ['geometry']);
});

test('under any orders and rollbacks, instances are where objects are', async () => {
  const order = fc.record({
    verb: fc.constantFrom(Verb.Spawn, ...Object.values(Verb)),
    name: fc.nat(3),
    late: fc.nat(5),
    amount: fc.integer({ min: -3, max: 3 }),
  });
  const frame = fc.record({
    orders: fc.array(order, { maxLength: 3 }),
    ticks: fc.nat(2),
    quarters: fc.nat(4),
  });
  const property = fc.asyncProperty(fc.array(frame, { minLength: 8, maxLength: 14 }), async (frames) => {
    const { runner, script, filter, dot, pose, show, draw } = await createSpace();
    const common = {
      filter,
      pose: { ...pose, teleports: dot.teleports },
      identity: (row: number) => dot.name[row],
    };
    const mesh = newMesh();
    const instances = show(new EntityInstances(runner, { ...common, mesh }));
    const views = show(
      new EntityViews(runner, { ...common, parent: new three.Scene(), create: () => new three.Group() }),
    );
    for (const { orders, ticks, quarters } of frames) {
      const { tick } = runner.Simulation;
      for (const { verb, name, late, amount } of orders)
        script.order(Math.max(1, tick + 1 - late), verb, name, amount);
      draw(tick + ticks, quarters / 4, 16);
      assert.equal(mesh.count, filter.length);
      for (let i = 0; i < mesh.count; i++) {
        const view = views.get(instances.entityAt(i))!;
        view.updateMatrix();
        assertMatrix(mesh, i, view.matrix);
        const { center, radius } = mesh.boundingSphere!;
        assert.ok(center.distanceTo(view.position) + 0.866 <= radius, 'the bounds hold it');
      }
    }
    runner.dispose();
  });
  await fc.assert(property, { seed: 20, numRuns: 60 });
});

test('instances take sizes and colours from columns', async () => {
  const { runner, script, filter, dot, pose, show, draw } = await createSpace();
  const [even, uneven] = [newMesh(), newMesh(8)];
  const colors = Uint32Array.of(0xff0000, 0x0000ff);
  show(new EntityInstances(runner, { filter, pose, mesh: even, size: dot.name, color: colors }));
  show(
    new EntityInstances(runner, { filter, pose, mesh: uneven, size: { y: dot.name }, color: () => 0x00ff00 }),
  );
  script.order(1, Verb.Spawn, 2);
  script.order(1, Verb.Spawn, 3, 1);
  script.order(1, Verb.Face, 3, 1);
  script.order(2, Verb.Remove, 2);
  const hexAt = (mesh: three.InstancedMesh, i: number) => mesh.getColorAt(i, new three.Color()).getHex();
  const sized = (...size: number[]) =>
    new three.Matrix4().compose(positionAt(1), turnOf(1), new three.Vector3(...size));
  draw(1);
  assert.deepEqual([hexAt(even, 0), hexAt(even, 1), hexAt(uneven, 1)], [0xff0000, 0x0000ff, 0x00ff00]);
  const { version } = even.instanceColor!;
  draw(1);
  assert.equal(even.instanceColor!.version, version, 'unchanged colours are not sent again');
  draw(2);
  assert.deepEqual([even.count, hexAt(even, 0), even.instanceColor!.version], [1, 0x0000ff, version + 1]);
  assertMatrix(even, 0, sized(3, 3, 3));
  assertMatrix(uneven, 0, sized(1, 3, 1));
});

test('a ray finds an instance that has moved, beside one that is lost', async () => {
  const { runner, script, filter, dot, pose, show, draw } = await createSpace();
  const mesh = newMesh();
  const instances = show(new EntityInstances(runner, { filter, pose, mesh }));
  for (const name of [1, 2, 3]) script.order(1, Verb.Spawn, name);
  script.order(2, Verb.Hide, 1);
  script.order(2, Verb.Shift, 3, 100);
  const entitiesAt = (x: number) =>
    new three.Raycaster(positionAt(x).add({ x: 0.1, y: 9, z: 0.2 }), new three.Vector3(0, -1, 0))
      .intersectObject(mesh)
      .filter(({ distance }) => distance > 0)
      .map(({ instanceId }) => instances.entityAt(instanceId!));
  draw(1);
  assert.deepEqual(entitiesAt(0), [0, 1, 2]);
  dot.x[1] = NaN;
  draw(2);
  assert.deepEqual(entitiesAt(100), [2]);
  assert.deepEqual([instances.entityAt(2), instances.entityAt(-1)], [-1, -1]);
});

test('disposing of instances empties the mesh, and leaves its geometry and material', async () => {
  const { runner, script, filter, pose, show, draw } = await createSpace();
  const { freed, watch } = watcher();
  const mesh = newMesh(4);
  const instances = show(new EntityInstances(runner, { filter, pose, mesh }));
  script.order(1, Verb.Spawn, 1);
  draw(1);
  for (const [name, thing] of Object.entries({ mesh, geometry: mesh.geometry, material: mesh.material }))
    watch(name, thing);
  instances.dispose();
  draw(2);
  assert.deepEqual([mesh.count, freed], [0, ['mesh']]);
});

test('what is not of three.js is refused by name', async () => {
  const { runner, script, filter, pose, dot, show, draw } = await createSpace();
  const instances = (wrong: object) => () =>
    new EntityInstances(runner, { filter, pose, mesh: newMesh(), ...wrong });
  assert.throws(instances({ mesh: new three.Mesh() }), /mesh must be an InstancedMesh/);
  assert.throws(instances({ pose: undefined }), /needs the option pose/);
  assert.throws(instances({ size: 2 }), /size must be a column/);
  assert.throws(instances({ size: null }), /size must be a column/);
  assert.throws(instances({ size: { w: dot.x } }), /size has no/);
  assert.throws(instances({ color: 0xff0000 }), /color must be a column/);
  assert.throws(instances({ color: 'red' }), /color must be a column/);
  assert.throws(instances({ colour: dot.x }), /Did you mean "color"/);
  const create = () => ({}) as never;
  assert.throws(
    () => new EntityViews(runner, { filter, create, parent: {} as never }),
    /parent must be a three\.js/,
  );
  show(new EntityViews(runner, { filter, create, parent: new three.Scene() }));
  script.order(1, Verb.Spawn, 1);
  assert.throws(() => draw(1), /create must return a three\.js object/);
});
