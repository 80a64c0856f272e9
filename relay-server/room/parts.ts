import type { MatchLog } from '../../ts/network/log/match-log.js';
import type { CloseReason, Matched } from '../../ts/network/protocol/index.js';
import type { Refusal } from '../support/refusal.js';
import type { Agreement } from './agreement.js';
import type { Feed } from './feed.js';
import type { HookRunner } from './hook-runner.js';
import type { InputGate } from './input-gate.js';
import type { MatchPlan, Phase } from './room-record.js';
import type { Roster } from './roster.js';

export type Reservation = Omit<Matched, 'type'>;

/** The lower parts of a room, which those that deal with its members' comings and goings stand on. */
export interface RoomParts {
  readonly plan: MatchPlan;
  readonly phase: Phase;
  readonly log: MatchLog;
  readonly hooks: HookRunner;
  readonly gate: InputGate;
  readonly roster: Roster;
  readonly feed: Feed;
  readonly agreement: Agreement;
  /** Why the room closed, for those who were on their way in. */
  readonly closure: Refusal | undefined;
  close(reason: CloseReason, message: string): void;
}
