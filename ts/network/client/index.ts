export type {
  Clock,
  Lane,
  LaneListener,
  Socket,
  SocketListener,
  Timer,
  Transport,
} from '../protocol/index.js';
export type { PublicRoom, RefusedRequest, RoomMessage } from '../protocol/lobby-messages.js';
export type { RefereeStatus } from '../protocol/replica-messages.js';
export type { RelayConnectionOptions } from './connection-options.js';
export { ConnectionError, type ConnectionErrorReason } from './link/connection-error.js';
export type { NetworkConditions } from './link/socket-context.js';
export type { ResumeStore, Seat } from './link/resume-store.js';
export { listRooms, type ListRoomsOptions } from './list-rooms.js';
export type { CatchUpOptions } from './log/catch-up.js';
export type { RefusedInput } from './inputs/input-stream.js';
export { type ConnectionStats, RelayConnection } from './relay-connection.js';
export {
  type ProviderStats,
  RelayInputProvider,
  type RelayInputProviderOptions,
} from './relay-input-provider.js';
export {
  ReplicaInputProvider,
  type ReplicaInputProviderOptions,
  type ReplicaStats,
} from './replica-input-provider.js';
export type { ConnectionState } from './room-session.js';
export { InputDelayController, type InputDelayOptions } from './timing/input-delay-controller.js';
export type { Pace } from './timing/pace-keeper.js';
