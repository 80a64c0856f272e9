export type { FaultCounts } from './checks/findings.js';
export { type Fault, FAULTS } from './match/fault-plan.js';
export type { LinkOptions } from './match/link-options.js';
export type {
  ClientOptions,
  JoinOptions,
  MatchOptions,
  PlayerScript,
  PlayerView,
} from './match/match-options.js';
export type { VirtualClient } from './match/virtual-client.js';
export type { VirtualMatch } from './match/virtual-match.js';
export { type Activity, MatchFailure, type MatchReport, simulateMatch } from './simulate-match.js';
export { syncTest, type SyncTestOptions, type SyncTestResult } from './sync-test.js';
