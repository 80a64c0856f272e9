import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import * as wire from '../../ts/network/protocol/index.js';
import { damaged } from './damage.js';
import { CLIENT_SAMPLES, RELAY_SAMPLES } from './samples.js';

function checkDirection<M>(
  name: string,
  samples: M[],
  encode: (m: M) => Uint8Array,
  decode: (b: Uint8Array) => M,
): void {
  const encoded = samples.map(encode);

  test(`every ${name} message survives the wire`, () => assert.deepEqual(encoded.map(decode), samples));

  test(`every truncation of a ${name} message is refused`, () => {
    for (const bytes of encoded) {
      for (let length = 0; length < bytes.length; length++) {
        assert.throws(() => decode(bytes.subarray(0, length)), wire.ProtocolError);
      }
    }
  });

  test(`altered ${name} bytes are refused, or are exactly the encoding of what they decode to`, () => {
    const property = fc.property(damaged(encoded), (bytes) => {
      let message: M;
      try {
        message = decode(bytes);
      } catch (error) {
        return assert.ok(error instanceof wire.ProtocolError, String(error));
      }
      assert.deepEqual(encode(message), bytes);
    });
    fc.assert(property, { seed: 1, numRuns: 10_000 });
  });
}

checkDirection('client', CLIENT_SAMPLES, wire.encodeClientMessage, wire.decodeClientMessage);
checkDirection('relay', RELAY_SAMPLES, wire.encodeRelayMessage, wire.decodeRelayMessage);

test('the layout is that of protocol version 3', () => {
  const all = [
    ...CLIENT_SAMPLES.map(wire.encodeClientMessage),
    ...RELAY_SAMPLES.map(wire.encodeRelayMessage),
  ];
  assert.equal(wire.PROTOCOL_VERSION, 3);
  assert.equal(wire.checkpointDigest(Buffer.concat(all)).slice(0, 16), '97553e8a9a8761e6');
  const entry = { tick: 302, slot: 1, type: 3, seq: 7, payload: Uint8Array.of(0xaa) };
  const bundle = wire.encodeRelayMessage({ type: 'Bundle', start: 9, sealedTick: 300, entries: [entry] });
  assert.equal(wire.toHex(bundle), '07ac02020401030701aa09');
});

test('cuts long prose at a whole character, and refuses a long name', () => {
  const closing = wire.encodeRelayMessage({
    type: 'Closing',
    reason: 'Kicked',
    message: `a${'😀'.repeat(999)}`,
  });
  assert.deepEqual(wire.decodeRelayMessage(closing), {
    type: 'Closing',
    reason: 'Kicked',
    message: `a${'😀'.repeat(255)}`,
  });
  const room = 'x'.repeat(wire.MAX_NAME_BYTES + 1);
  assert.throws(
    () => wire.encodeRelayMessage({ type: 'Matched', room, resumeToken: '' }),
    /over its limit of 128/,
  );
});
