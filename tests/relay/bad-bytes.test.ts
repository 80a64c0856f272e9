import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { encodeClientMessage } from '../../ts/network/protocol/index.js';
import { damaged } from '../protocol/damage.js';
import { CLIENT_SAMPLES } from '../protocol/samples.js';
import { assertAgree } from './support/puppet.js';
import { build } from './support/schema.js';
import { Stage } from './support/stage.js';

test('whatever bytes a client sends, before or after its hello, it harms only itself', () => {
  const hello = encodeClientMessage({ type: 'Hello', build, room: 'room', mayCreate: true, role: 'player' });
  const messages = fc.array(damaged([hello, ...CLIENT_SAMPLES.map(encodeClientMessage)]), {
    minLength: 1,
    maxLength: 6,
  });
  const property = fc.property(fc.boolean(), messages, (greets, sequence) => {
    const stage = new Stage({ room: { checkpointIntervalTicks: 60 } });
    const honest = [stage.join(), stage.join()];
    const rogue = greets ? stage.join() : stage.connect();
    stage.run(980);
    for (const bytes of sequence) {
      rogue.socket?.send(bytes);
      stage.run(20);
    }
    stage.run(1000);
    assertAgree(...honest);
    assert.ok(honest.every((player) => player.tick >= 120 && player.all('Sync').length === 1));
    assert.equal(rogue.closeReason, rogue.last('Closing')?.reason);
    assert.deepEqual(
      stage.logs.filter(({ event }) => event.endsWith('failed') && event !== 'client failed'),
      [],
    );
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
