import { DataStore } from '../../simulation/data/data-store.js';
import type { ECSRunner } from '../../simulation/runner/runner.js';
import {
  type Evidence,
  type EvidenceRequest,
  MAX_EVIDENCE_BYTES,
  MAX_TRACED_SYSTEMS,
} from '../protocol/desync-messages.js';
import { StoredState } from '../replay/stored-state.js';
import type { SystemHash } from './desync-report.js';
import { Rerun } from './rerun.js';
import type { StateTrail } from './state-trail.js';

/** What the longest trace leaves for states. */
const MAX_STATES_BYTES = MAX_EVIDENCE_BYTES - 256 * MAX_TRACED_SYSTEMS;

interface SecondRun {
  readonly trace: readonly SystemHash[];
  /** The tick's state, if it came out as it had in the match. */
  readonly state?: Uint8Array;
}

/** Answers a relay's request from a trail, and from a second run of the tick on this very engine. */
export async function gatherEvidence(
  runner: ECSRunner,
  trail: StateTrail,
  request: EvidenceRequest,
): Promise<Evidence> {
  const { tick, baseTick, resultTick, sendBase } = request;
  // A game that cannot be built twice still has its states to show.
  const second = await runAgain(runner, trail, request).catch(() => undefined);

  let bytesLeft = MAX_STATES_BYTES;
  const stored = (at: number | undefined, rebuilt?: Uint8Array): Uint8Array[] => {
    const state = at === undefined ? undefined : (trail.stateAt(at) ?? rebuilt);
    const bytes = at === undefined || !state ? undefined : StoredState.pack(at, state).encode();
    if (!bytes || bytes.length > bytesLeft) return [];
    bytesLeft -= bytes.length;
    return [bytes];
  };
  return {
    type: 'Evidence',
    rerun: second?.trace.slice(0, MAX_TRACED_SYSTEMS) ?? [],
    reproduced: second?.state !== undefined,
    results: [...stored(tick, second?.state), ...(resultTick === tick ? [] : stored(resultTick))],
    base: sendBase ? stored(baseTick).at(0) : undefined,
  };
}

async function runAgain(
  runner: ECSRunner,
  trail: StateTrail,
  { tick, baseTick, log }: EvidenceRequest,
): Promise<SecondRun | undefined> {
  const state = baseTick === undefined ? undefined : trail.stateAt(baseTick);
  if (!state || trail.hashAt(tick) === undefined) return undefined;
  const { seed, fps, maxPlayers, maxEntities, shards, gameVersion } = runner.config;
  const config = { seed, fps, maxPlayers, maxEntities, shards, gameVersion };
  const { playerSlot } = runner.InputProviderInstance;
  const { roomData } = runner.get(DataStore);
  const rerun = await Rerun.open(runner.game, { config, roomData, playerSlot, state, inputs: log.entries });
  try {
    const { simulation } = rerun;
    const matches = (at: number): boolean =>
      simulation.tick === at && simulation.hashAt(at) === trail.hashAt(at);
    rerun.runTo(tick - 1);
    if (!matches(tick - 1)) return undefined;
    const trace = rerun.traceTick();
    return { trace, state: matches(tick) ? simulation.exportState(tick) : undefined };
  } finally {
    rerun.dispose();
  }
}
