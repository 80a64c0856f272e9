import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { MatchLog } from '../../ts/network/log/match-log.js';
import { placeInput } from '../../ts/network/log/placement.js';
import { compareEntries, type LogEntry, ProtocolError } from '../../ts/network/protocol/index.js';

test('a log reads as a plain list does, by position and by tick, however much it has forgotten', () => {
  const step = fc.record({
    leads: fc.array(fc.integer({ min: 1, max: 6 }), { maxLength: 40 }),
    forgetBack: fc.option(fc.nat(8)),
    unsettled: fc.nat(80),
  });
  const property = fc.property(fc.array(step, { maxLength: 30 }), (steps) => {
    const log = new MatchLog();
    const all: LogEntry[] = [];
    let keptPosition = 0;
    for (const { leads, forgetBack, unsettled } of steps) {
      for (const lead of leads) {
        const seq = all.length;
        all.push({ tick: log.sealedTick + lead, slot: seq % 3, type: 0, seq, payload: Uint8Array.of(seq) });
        log.add(all[seq]);
      }
      const tick = ++log.sealedTick;
      assert.deepEqual(log.take(tick), all.filter((entry) => entry.tick === tick).sort(compareEntries));
      keptPosition = Math.max(keptPosition, all.length - unsettled);
      if (forgetBack !== null) log.forgetUpTo(tick - forgetBack, keptPosition);
      assert.deepEqual(log.from(keptPosition), all.slice(keptPosition));
      assert.deepEqual(
        log.after(log.baseTick),
        all.filter((entry) => entry.tick > log.baseTick).sort(compareEntries),
      );
    }
    log.forgetUpTo(Infinity);
    assert.equal(log.bytes, 0);
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});

test('a sealed tick takes no entry, and an old seal unseals nothing', () => {
  const log = new MatchLog();
  log.append({ sealedTick: 5, entries: [] });
  log.append({ sealedTick: 3, entries: [] });
  const late = { tick: 5, slot: 0, type: 0, seq: 1, payload: new Uint8Array(0) };
  assert.throws(() => log.add(late), ProtocolError);
});

test('inputs land on an open tick, in order, and spill when one is full', () => {
  let place = { tick: 0, room: 0 };
  const ticks = [3, 20, 12, 12, 12, 30].map((wanted) => (place = placeInput(place, wanted, 10, 2)).tick);
  assert.deepEqual(ticks, [10, 20, 20, 21, 21, 30]);
});
