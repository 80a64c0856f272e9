export type { RefereeStatus } from '../ts/network/protocol/replica-messages.js';
export { signTicket, type TicketClaims } from '../ts/network/tickets/index.js';
export type { Authenticate, AuthRequest } from './core/authentication.js';
export { createRelay, type Relay } from './create-relay.js';
export {
  type Audience,
  type DesyncReportFile,
  type FinalState,
  type Identity,
  type JoinRequest,
  LeaveReason,
  type Player,
  type PlayerInput,
  type RoomContext,
  type RoomDataRequest,
  type RoomHooks,
  type VerifiedSignal,
} from './hooks.js';
export type { DatagramOptions, RelayOptions, RoomOptions, TelemetryOptions } from './options.js';
export type { Limits, QueueSettings } from './settings.js';
export type { LogFields, Logger, LogLevel } from './support/logger.js';
