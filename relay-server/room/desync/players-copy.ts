import type { DesyncReport, DesyncSide } from '../../../ts/network/desync/desync-report.js';

/** In the order to try them, since each browser's user agent also names those that it once passed for. */
const ENGINES = [
  ['Node', /^Node v(\d{1,4})\b/],
  ['Firefox', /\bFirefox\/(\d{1,4})\b/],
  ['Chromium', /Chrom(?:e|ium)\/(\d{1,4})\b/],
  ['Safari', /\bVersion\/(\d{1,4})\b/],
  ['WebKit', /\bAppleWebKit\/(\d{1,4})\b/],
] as const;

function engineOf(platform: string): string {
  for (const [name, pattern] of ENGINES) {
    const version = pattern.exec(platform)?.[1];
    if (version !== undefined) return `${name} ${version}`;
  }
  return 'an unknown engine';
}

/** A report that tells the room nothing of a player's machine, beyond the engine that ran the game. */
export function forPlayers(report: DesyncReport): DesyncReport {
  const reduce = (side: DesyncSide): DesyncSide => ({ ...side, platform: engineOf(side.platform) });
  return { ...report, here: reduce(report.here), there: reduce(report.there) };
}
