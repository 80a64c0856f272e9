import type { VirtualPage } from '../match/virtual-page.js';
import type { Findings } from '../checks/findings.js';
import type { Reference } from './reference-run.js';

/** The ticks on which a page's state was wrong. */
export interface WrongSpell {
  readonly fromTick: number;
  readonly untilTick: number;
}

/** Holds a page that simulates against the offline replay. A slip excuses it until it is given another state. */
export function auditStates(page: VirtualPage, reference: Reference, findings: Findings): WrongSpell[] {
  const { name } = page.parts;
  const spells: WrongSpell[] = [];
  /** The signals of ticks that were verified wrong are not delivered again. */
  let excusedTick = 0;
  for (const { ticks, hashes } of page.record?.stretches ?? []) {
    for (const [index, tick] of ticks.entries()) {
      const [hash, expected] = [hashes[index], reference.hashes[tick]];
      if (hash === expected) {
        if (tick > excusedTick)
          page.signals?.compareAt(tick, reference.signals, (breach) =>
            findings.add('signalFaults', `${name}: ${breach}`),
          );
      } else if (
        page.slips.some((slip) => slip.tick === tick) &&
        !spells.some(({ fromTick }) => fromTick === tick)
      ) {
        excusedTick = Math.max(excusedTick, ticks[ticks.length - 1]);
        spells.push({ fromTick: tick, untilTick: ticks[ticks.length - 1] });
        break;
      } else {
        findings.add(
          'desyncs',
          `${name}: tick ${tick} has hash ${hash}, but the offline replay gives ${expected}`,
        );
        return [...spells, { fromTick: tick, untilTick: Infinity }];
      }
    }
  }
  return spells;
}
