import { resolve } from 'node:path';
import type { ReplayVerdict } from '../../../network/replay/verify-replay.js';
import { bundleScript } from './bundle-script.js';
import type { Engine } from './engine.js';
import type { Trace } from './play.js';
import { runOnEngine } from './run-on-engine.js';

export interface Playing {
  readonly engine: string;
  /** How it compares with what the file records. */
  readonly verdict: ReplayVerdict;
  /** The first tick on which it differs from the first engine. A file records only some ticks' hashes. */
  readonly departure?: { tick: number; hash: string; expected: string };
}

export function bundleReplay(gamePath: string, replay: Uint8Array, anyGameVersion = false): Promise<string> {
  const call = `player.play(game, '${Buffer.from(replay).toString('base64')}', ${anyGameVersion})`;
  return bundleScript({ player: './play.js', game: resolve(gamePath) }, call);
}

export async function playOnEngines(
  engines: readonly Engine[],
  gamePath: string,
  replay: Uint8Array,
  anyGameVersion: boolean,
): Promise<Playing[]> {
  const script = await bundleReplay(gamePath, replay, anyGameVersion);
  const playings: Playing[] = [];
  let reference: Trace['hashes'] | undefined;
  for (const engine of engines) {
    const { verdict, hashes } = (await runOnEngine(engine, script)) as Trace;
    reference ??= hashes;
    playings.push({ engine: engine.name, verdict, departure: findDeparture(hashes, reference) });
  }
  return playings;
}

function findDeparture(hashes: Trace['hashes'], reference: Trace['hashes']): Playing['departure'] {
  const index = hashes.findIndex(([, hash], at) => at < reference.length && hash !== reference[at][1]);
  if (index < 0) return undefined;
  const [tick, hash] = hashes[index];
  return { tick, hash, expected: reference[index][1] };
}
