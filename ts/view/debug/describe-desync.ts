import { parseDesyncReport } from '../../network/desync/desync-report.js';
import { explainDesync } from '../../network/desync/explain.js';
import { describeSite, formatValue } from '../../simulation/checks/determinism-error.js';

/** One line on a desync report's file: the first tick and field that differed, and both values. */
export async function describeDesync(file: Uint8Array): Promise<string> {
  const report = parseDesyncReport(file);
  const { system, differences } = await explainDesync(report);
  const place = differences.at(0);
  const site = describeSite({ tick: report.tick, system, place });
  if (!place) return `${site}: the hashes differ`;
  const values = (['here', 'there'] as const).map((side) => {
    const { slot } = report[side];
    return `${formatValue(report.schema, place, place[side])} for ${slot < 0 ? 'a spectator' : `player ${slot}`}`;
  });
  return `${site}: ${values.join(', ')}`;
}
