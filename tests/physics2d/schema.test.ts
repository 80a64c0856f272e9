import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ECSRunner } from 'retick';
import { emitTypeScript } from '../../schema/emit/typescript.js';
import { parseSchema } from '../../schema/parse.js';

const withPhysics = (rest = '') => parseSchema(`simulationType: physics2d\n${rest}`);

test('the records of physics are as released', () => {
  assert.equal(withPhysics().hash, '9713409e4bb5e6e7');
});

test('a game may add fields and options, and repeat the fields that are there', () => {
  const { components, singletons, tables } = withPhysics(`
components:
  Health: { points: uint8 }
  Transform2d: { $tracked: true, $replicate: true, scale: float32, positionX: float32 }
  RigidBody: { $replicate: true }
singletons:
  PhysicsSettings: { gravityY: { default: 30 } }
tables:
  PhysicsContacts: { $reserve: 99 }
`);
  assert.deepEqual(
    components.map(({ name }) => name),
    ['Transform2d', 'RigidBody', 'Character', 'PhysicsRefs', 'Health'],
  );
  assert.deepEqual(
    components[0].fields.map(({ name }) => name),
    ['positionX', 'positionY', 'rotation', 'scale'],
  );
  assert.ok(components[0].tracked && components[0].fields[0].replicate);
  assert.equal(components[1].fields.find(({ name }) => name === 'shapes')!.replicate, undefined);
  assert.equal(singletons[0].fields[1].default, 30);
  assert.equal(tables!.find(({ name }) => name === 'PhysicsContacts')!.reserve, 99);
});

test('any other change to them is refused where it is written', () => {
  const cases = [
    [
      'components: { Transform2d: { positionX: float64 } }',
      /2:30: "positionX" comes with physics2d. It is a float32/,
    ],
    ['components: { RigidBody: { bullet: { maxLength: 2 } } }', /"bullet" comes with physics2d/],
    ['components: { PhysicsRefs: { bodyHandle: uint32 } }', /"PhysicsRefs" comes with physics2d/],
    ['components: { PhysicsRefs: { $reserve: 4 } }', /\$reserve/],
    ['tables: { PhysicsJoints: { $reserve: 2000000 } }', /from 1 to 1,000,000/],
    ['enums: { BodyType: [Thin, Stout] }', /"BodyType" comes with physics2d/],
    ['signals: { RigidBody: {} }', /2:12: Duplicate name "RigidBody".*line 1/],
  ] as const;
  for (const [text, message] of cases) assert.throws(() => withPhysics(text), message);
});

test('only a schema with physics imports it, and a runner says when it is missing', async () => {
  assert.doesNotMatch(emitTypeScript(parseSchema('simulationType: raw')), /physics/);
  assert.match(emitTypeScript(withPhysics()), /from 'retick\/physics2d'/);
  await assert.rejects(ECSRunner.create({ schema: withPhysics(), systems: [] }), /needs retick\/physics2d/);
});
