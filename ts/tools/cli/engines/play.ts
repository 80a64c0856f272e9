// Runs inside each engine, so it uses nothing of Node's.
import type { GameModule } from '../../../index.js';
import { type ReplayVerdict, verifyReplay } from '../../../network/replay/verify-replay.js';

export interface Trace {
  verdict: ReplayVerdict;
  hashes: [tick: number, hash: string][];
}

export async function play(
  exports: GameModule | { default: GameModule },
  replayBase64: string,
  anyGameVersion: boolean,
): Promise<Trace> {
  const bytes = Uint8Array.from(atob(replayBase64), (character) => character.charCodeAt(0));
  const hashes: Trace['hashes'] = [];
  const verdict = await verifyReplay(bytes, 'systems' in exports ? exports : exports.default, {
    anyGameVersion,
    onHash: (tick, hash) => hashes.push([tick, hash]),
  });
  // JSON would turn an Error into {}.
  const failure = verdict.failure && { ...verdict.failure, error: String(verdict.failure.error) };
  return { verdict: { ...verdict, failure }, hashes };
}
