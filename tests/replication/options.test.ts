import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ChangeTracker, DeltaReceiver, Snapshot } from 'retick/replication';
import { codecs, createRig } from './rig.js';

const { server } = await createRig();
const snapshot = Snapshot.capture(server);
const angle = codecs['Look.angle'];

const MISTAKES: [(options: never) => unknown, object, RegExp][] = [
  [(options) => Snapshot.capture(server, options), { veiwer: 1 }, /Did you mean "viewer"/],
  [(options) => Snapshot.capture(server, options), { relevant: [1] }, /is a RelevanceSet/],
  [(options) => snapshot.restore(server, options), { mod: 'merge' }, /Did you mean "mode"/],
  [(options) => snapshot.restore(server, options), { dropped: 'Hero.gold' }, /is a list of names/],
  [(options) => new ChangeTracker(server, options), { codecs, relevence() {} }, /Did you mean "relevance"/],
  [(options) => new DeltaReceiver(server, options), { codec: codecs }, /Did you mean "codecs"/],
  [
    (options) => new DeltaReceiver(server, options),
    { codecs: { 'Look.angel': angle } },
    /Did you mean "Look.angle"/,
  ],
  [
    (options) => new ChangeTracker(server, options),
    { codecs: { 'Look.angle': { encode: () => Uint8Array.of(), decod: () => [] } } },
    /Look.angle has no function "decode".*"decod"/,
  ],
];

for (const [call, options, message] of MISTAKES) {
  test(`a mistake in the options is refused: ${message.source}`, () => {
    assert.throws(() => call(options as never), { name: 'RetickError', message });
  });
}
