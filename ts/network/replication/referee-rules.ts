import type { ECSRunner } from '../../simulation/runner/runner.js';
import type { ChangeTrackerOptions, Relevance } from './change-tracker.js';

/** What a game's module may export as `referee`. None of it may change the state. */
export interface RefereeRules extends Pick<ChangeTrackerOptions, 'codecs' | 'serverSignals'> {
  /** Called once for each match. Without it, replicas see every entity. */
  relevance?(runner: ECSRunner): Relevance;
  /** Reads the match's outcome from its last tick, as plain data for the `onFinalState` hook. */
  result?(runner: ECSRunner): unknown;
}
