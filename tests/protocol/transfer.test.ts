import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { test } from 'node:test';
import fc from 'fast-check';
import { pack, ProtocolError, TransferReceiver, unpack } from '../../ts/network/protocol/index.js';
import { chunksOf } from './chunks.js';
import { damaged } from './damage.js';

const LIMITS = { packedBytes: 100_000, unpackedBytes: 200_000 };
const noise = (outputLength: number): Uint8Array =>
  Uint8Array.from(createHash('shake128', { outputLength }).digest());

test('a transfer of any size survives chunking', () => {
  for (const state of [new Uint8Array(0), noise(1), noise(16_379), noise(50_000), new Uint8Array(200_000)]) {
    const receiver = new TransferReceiver(LIMITS);
    const transfers = chunksOf(pack('state', 9, state)).flatMap((chunk) => receiver.push(chunk) ?? []);
    assert.deepEqual(transfers.map(unpack), [state]);
  }
});

test('refuses chunks that are out of order, of another transfer, or over a limit', () => {
  const [first, second, third] = chunksOf(pack('state', 9, noise(50_000)));
  const sequences = [
    [second],
    [first, third],
    [first, { ...second, tick: 8 }],
    [{ ...first, data: noise(5) }],
    [{ ...first, packedBytes: 100_001 }],
    [{ ...first, unpackedBytes: 200_001 }],
  ];
  for (const chunks of sequences) {
    const receiver = new TransferReceiver(LIMITS);
    assert.throws(() => chunks.forEach((chunk) => receiver.push(chunk)), ProtocolError);
  }
});

test('damaged or lying transfers are refused, or give the stated size', () => {
  const transfer = pack(
    'state',
    9,
    Uint8Array.from({ length: 3000 }, (_, i) => (i * i) % 17),
  );
  for (const unpackedBytes of [0, 2999, 3001])
    assert.throws(() => unpack({ ...transfer, unpackedBytes }), ProtocolError);
  const property = fc.property(damaged([transfer.packed]), (packed) => {
    try {
      assert.equal(unpack({ ...transfer, packed }).length, 3000);
    } catch (error) {
      assert.ok(error instanceof ProtocolError, String(error));
    }
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test('refuses padding, which would cost time with the square of its length', () => {
  const transfer = pack('state', 9, new Uint8Array(100));
  const packed = new Uint8Array(200_000);
  packed.set(transfer.packed);
  assert.throws(() => unpack({ ...transfer, packed }), ProtocolError);
});
