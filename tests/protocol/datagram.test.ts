import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import {
  DatagramChannel,
  decodeStretch,
  encodeStretch,
  MAX_DATAGRAM_BYTES,
  newItems,
  OutgoingStream,
  type Paths,
  ProtocolError,
} from '../../ts/network/protocol/index.js';
import { replicaUpdates } from '../../ts/network/protocol/replica-messages.js';
import { damaged } from './damage.js';

const sample = { acknowledged: 300, messages: [Uint8Array.of(1, 2, 3), new Uint8Array(200).fill(7)] };
const sealed = (channel = new DatagramChannel()): Uint8Array => channel.seal(sample) as Uint8Array;

function survives(decode: () => unknown): void {
  try {
    decode();
  } catch (error) {
    assert.ok(error instanceof ProtocolError, String(error));
  }
}

test('a datagram arrives once, and not after a later one', () => {
  const [sender, receiver] = [new DatagramChannel(), new DatagramChannel()];
  const [first, second, third] = [sealed(sender), sealed(sender), sealed(sender)];
  assert.deepEqual(
    [first, first, third, second].map((bytes) => receiver.open(bytes)),
    [sample, undefined, sample, undefined],
  );
  assert.equal(receiver.lostCount, 1);
});

test('one that would be too large is not made', () => {
  const fits = (bytes: number): boolean =>
    new DatagramChannel().seal({ acknowledged: 0, messages: [new Uint8Array(bytes)] }) !== undefined;
  assert.deepEqual([fits(MAX_DATAGRAM_BYTES - 8), fits(MAX_DATAGRAM_BYTES - 7)], [true, false]);
});

test('a damaged datagram is ignored, and leaves the channel as it was', () => {
  const whole = sealed();
  const property = fc.property(damaged([whole]), (bytes) => {
    fc.pre(Buffer.compare(bytes, whole) !== 0);
    const receiver = new DatagramChannel();
    assert.deepEqual([receiver.open(bytes), receiver.open(whole)], [undefined, sample]);
  });
  fc.assert(property, { seed: 1, numRuns: 10_000 });
});

test('nonsense under a good checksum, or in a log or a run of deltas, is refused and no more', () => {
  const withChecksum = (body: Uint8Array): Uint8Array => {
    const checksum = body.reduce((hash, byte) => Math.imul(hash ^ byte, 0x01000193), 0x811c9dc5);
    return Uint8Array.of(...body, ...new Uint8Array(Uint32Array.of(checksum).buffer));
  };
  const body = sealed().subarray(0, -4);
  assert.deepEqual(new DatagramChannel().open(withChecksum(body)), sample);
  const entry = { tick: 9, slot: 1, type: 2, seq: 3, payload: Uint8Array.of(4) };
  const update = {
    requestId: 1,
    lastSeq: 2,
    includedSeq: 1,
    released: false,
    tick: 3,
    delta: Uint8Array.of(4, 5),
  };
  const decoders: [Uint8Array, (bytes: Uint8Array) => unknown][] = [
    [body, (bytes) => new DatagramChannel().open(withChecksum(bytes))],
    [encodeStretch({ sealedTick: 8, entries: [entry, entry] }), decodeStretch],
    [
      replicaUpdates.encode({ start: 5, updates: [update, update] }).data,
      (bytes) => replicaUpdates.decode(bytes),
    ],
  ];
  for (const [valid, decode] of decoders)
    fc.assert(
      fc.property(damaged([valid]), (bytes) => survives(() => decode(bytes))),
      { seed: 1, numRuns: 5000 },
    );
});

test('loss follows the share of datagrams that never came', () => {
  const [sender, receiver] = [new DatagramChannel(), new DatagramChannel()];
  for (let i = 1; i <= 2000; i++) {
    const bytes = sealed(sender);
    if (i % 20 !== 10) receiver.open(bytes);
  }
  assert.ok(Math.abs(receiver.loss - 0.05) < 0.003, `${receiver.loss}`);
});

test('a stream gives each item once and in order, whatever is lost and however the path changes', () => {
  const step = fc.record({
    added: fc.nat(3),
    onDatagrams: fc.boolean(),
    fate: fc.constantFrom('arrives', 'lost', 'late'),
    socketMoves: fc.boolean(),
    acknowledges: fc.boolean(),
  });
  const property = fc.property(fc.array(step, { maxLength: 60 }), (steps) => {
    const stream = new OutgoingStream(0);
    const received: number[] = [];
    const [onSocket, late]: Uint8Array[][] = [[], []];
    let end = 0;
    const encode = (start: number): Uint8Array[] => [
      Uint8Array.of(start, ...Array.from({ length: end - start }, (_, i) => start + i)),
    ];
    const receive = ([start, ...items]: Uint8Array): number | undefined => {
      const fresh = newItems(received.length, start, items);
      return fresh && received.push(...fresh);
    };
    const drainSocket = (): void =>
      onSocket
        .splice(0)
        .forEach((bytes) => assert.notEqual(receive(bytes), undefined, 'a gap on the socket'));
    const pathsFor = (onDatagrams: boolean, fate: string): Paths => ({
      onDatagrams,
      sendEncoded: (bytes) => void onSocket.push(bytes),
      sendDatagram([bytes]) {
        if (bytes.length > 8) return false;
        if (fate === 'arrives') [bytes, ...late.splice(0)].forEach(receive);
        if (fate === 'late') late.push(bytes);
        return true;
      },
    });
    for (const { added, onDatagrams, fate, socketMoves, acknowledges } of steps) {
      stream.send(pathsFor(onDatagrams, fate), (end += added), encode);
      if (socketMoves) drainSocket();
      if (acknowledges) stream.acknowledge(received.length);
    }
    stream.flush(pathsFor(false, 'lost'), end, encode);
    drainSocket();
    assert.deepEqual(received, [...Array(end).keys()]);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
