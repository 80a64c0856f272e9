import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { test } from 'node:test';
import { parseSchema } from '../../schema/index.js';
import { EVERY_FORM } from './support.js';

const { hash } = parseSchema(EVERY_FORM);

function hashAfter([from, to]: readonly [string, string]): string {
  assert.ok(EVERY_FORM.includes(from), from);
  return parseSchema(EVERY_FORM.replace(from, to)).hash;
}

test('the hash of a stored schema never changes', () => {
  assert.equal(hash, 'ae889fb93d147c0a');
});

test('the hash is the start of the SHA-256 of the documented text', () => {
  const source = `
    filters: { F: { include: [B, A] } }
    inputs: { I: { $held: true, x: { type: fix16, max: 1 } } }
    components: { A: { x: { type: "int8[2]", default: [1, 2] } }, B: }`;
  const text = [
    'retick-schema 1',
    'component A',
    'field x type=int8 length=2 default=1,2',
    'component B',
    'input I held=true from=player',
    'field x type=fix16 max=65536',
    'filter F include=A,B exclude=',
    '',
  ].join('\n');
  assert.equal(parseSchema(source).hash, createHash('sha256').update(text).digest('hex').slice(0, 16));
});

test('what decides neither state nor the wire leaves the hash alone', () => {
  const edits = [
    ['Café', 'Another # with a comment'],
    ['Frozen:', 'Frozen: { $tracked: false }'],
    ['target: entity', 'target: { type: entity }'],
    ['facing: int16', 'facing: { type: int16, default: -0.0, replicate: { encoding: pod } }'],
    ['default: 90', 'default: 0x5a'],
    ['Jump:', 'Jump: { $from: player, $held: false }'],
    ['[Place, Missile]', '[Missile, Place]'],
    ['source: entity }', 'source: entity, $identity: [source] }'],
    ['Frozen:', 'Frozen: { $renamedFrom: Iced }'],
    ['target: entity', 'target: { type: entity, renamedFrom: [prey, goal] }'],
    ['maxLength: 12', 'maxLength: 12, renamedFrom: label'],
    ['gpu: once', 'gpu: false'],
    ['$gpuLayout: packed', '$gpuLayout: perField'],
  ] as const;
  for (const edit of edits) assert.equal(hashAfter(edit), hash, edit[1]);
});

test('every other change gives a hash of its own', () => {
  const edits = [
    ['{ x: float32, y: float32 }', '{ y: float32, x: float32 }'],
    ['GameState', 'MatchState'],
    ['facing: int16', 'heading: int16'],
    ['facing: int16', 'facing: uint16'],
    ['target: entity', 'target: owned'],
    ['owned[2]', 'owned[3]'],
    ['phase: uint8', 'phase: "uint8[1]"'],
    ['default: 90', 'default: 91'],
    ['min: -1', 'min: 0'],
    ['max: 1', 'max: 0'],
    ['$tracked: true', '$tracked: false'],
    ['$held: true', '$held: false'],
    ['$from: server', '$from: player'],
    ['type: string, maxLength: 12', 'type: uint8, maxLength: 12'],
    ['deltaCompressed', 'pod'],
    ['initialOnly', 'ownerOnly'],
    ['owner: server', 'owner: shared'],
    ['maxBytes: 6', 'maxBytes: 7'],
    ['unreliable', 'reliableOrdered'],
    ['exclude: [Frozen]', 'exclude: []'],
    ['playerResources:\n', ''],
  ] as const;
  assert.equal(new Set([hash, ...edits.map(hashAfter)]).size, edits.length + 1);
});

test('sending a signal to replicas leaves the hash alone, so stored replays still open', () => {
  const hashes = ['', '$replicate: true', '$replicate: false'].map(
    (option) => parseSchema(`signals: { Won: { ${option} } }`).hash,
  );
  assert.equal(new Set(hashes).size, 1);
});
