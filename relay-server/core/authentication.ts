import type { Role } from '../../ts/network/protocol/index.js';
import type { Identity, Player } from '../hooks.js';
import { type Logger, messageOf } from '../support/logger.js';
import { Refusal } from '../support/refusal.js';
import { type MaybePromise, type Task, wait } from '../support/task.js';
import type { Peer } from './connection.js';

const MAX_IDENTITY_BYTES = 8192;

export interface AuthRequest extends Peer {
  /** The room's code, or empty for a new private room. Absent for a queue. */
  readonly room?: string;
  /** The queue's mode. Absent for a room. */
  readonly queue?: string;
  readonly role: Role;
  readonly ticket?: string;
  /** For a further player on a page, the one whose connection, and so whose headers, it would share. */
  readonly sharesWith?: Player;
}

/** Says who a client is. True admits it with no name. Anything else refuses it, and so does a throw. */
export type Authenticate = (request: AuthRequest) => MaybePromise<Identity | boolean | undefined>;

export function* identify(
  authenticate: Authenticate | undefined,
  request: AuthRequest,
  log: Logger,
): Task<Identity | undefined> {
  if (!authenticate) return undefined;
  try {
    const answer = yield* wait(authenticate(request));
    if (answer === true) return undefined;
    if (answer) return checked(answer);
  } catch (error) {
    if (error instanceof Refusal) throw error;
    const message = request.ticket
      ? messageOf(error).replaceAll(request.ticket, '[ticket]')
      : messageOf(error);
    log('error', 'hook failed', { hook: 'authenticate', error: message });
  }
  throw new Refusal('Unauthorized', 'The relay did not accept who you are.');
}

/** An identity travels through the directory, so it is cut down to JSON on one relay as on many. */
function checked(identity: Identity): Identity {
  const { subject, data } = identity;
  const rating = identity.rating ?? undefined;
  if (typeof subject !== 'string' || subject === '') throw new TypeError('An identity needs a subject.');
  if (rating !== undefined && !Number.isFinite(rating))
    throw new TypeError('A rating must be a finite number.');
  const json = JSON.stringify({ subject, rating, data });
  if (Buffer.byteLength(json) > MAX_IDENTITY_BYTES) {
    throw new RangeError(`An identity may take ${MAX_IDENTITY_BYTES} bytes as JSON.`);
  }
  return JSON.parse(json) as Identity;
}
