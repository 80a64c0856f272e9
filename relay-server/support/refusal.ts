import type { CloseReason } from '../../ts/network/protocol/index.js';

/** Thrown to turn a client away. The client is shown the message. */
export class Refusal extends Error {
  constructor(
    readonly reason: CloseReason,
    message: string,
  ) {
    super(message);
  }
}
