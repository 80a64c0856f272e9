export type { Authenticate, AuthRequest } from './core/authentication.js';
export { createRelay, type Relay } from './create-relay.js';
export {
  type DesyncReportFile,
  type Identity,
  type JoinRequest,
  LeaveReason,
  type Player,
  type PlayerInput,
  type RoomContext,
  type RoomHooks,
} from './hooks.js';
export { signTicket, type TicketClaims } from './net/tickets.js';
export type { RelayOptions, RoomOptions } from './options.js';
export type { Limits, QueueSettings } from './settings.js';
export type { LogFields, Logger, LogLevel } from './support/logger.js';
