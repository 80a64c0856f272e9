import type { CloseReason } from '../../protocol/index.js';

/** Why a connection ended for good: the relay's reason, or `Unreachable` if no relay answered in time. */
export type ConnectionErrorReason = CloseReason | 'Unreachable';

export class ConnectionError extends Error {
  override readonly name = 'ConnectionError';

  constructor(
    readonly reason: ConnectionErrorReason,
    message: string,
  ) {
    super(message);
  }
}
