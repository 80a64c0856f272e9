import { errors, jwtVerify, type JWTPayload, SignJWT } from 'jose';
import type { Role } from '../../ts/protocol/index.js';
import type { Authenticate, AuthRequest } from '../core/authentication.js';
import type { Identity } from '../hooks.js';
import { SettingsError } from '../settings.js';
import { Refusal } from '../support/refusal.js';

const ALGORITHM = 'HS256';
const AUDIENCE = 'retick';
const MIN_SECRET_BYTES = 32;
const CLOCK_TOLERANCE_SECONDS = 5;

export type TicketSecret = string | Uint8Array;

/** Names one room, or one queue. An empty `room` allows a new private room. */
export type TicketClaims = Identity &
  ({ readonly room: string; readonly queue?: never } | { readonly queue: string; readonly room?: never }) & {
    /** `player` by default. */
    readonly role?: Role;
    /** 300 by default. A ticket is needed only to get in, not to reconnect. */
    readonly expiresInSeconds?: number;
  };

function keyOf(secret: TicketSecret): Uint8Array {
  const key = typeof secret === 'string' ? new TextEncoder().encode(secret) : secret;
  if (key.length >= MIN_SECRET_BYTES) return key;
  throw new SettingsError(
    `A ticket secret needs at least ${MIN_SECRET_BYTES} bytes, and this one has ${key.length}.`,
  );
}

/** Makes a join ticket, on the game's own server. */
export async function signTicket(secret: TicketSecret, claims: TicketClaims): Promise<string> {
  const { subject, room, queue, role = 'player', rating, data, expiresInSeconds = 300 } = claims;
  return new SignJWT({ room, queue, role, rating, data })
    .setProtectedHeader({ alg: ALGORITHM })
    .setAudience(AUDIENCE)
    .setSubject(subject)
    .setExpirationTime(Math.floor(Date.now() / 1000) + expiresInSeconds)
    .sign(keyOf(secret));
}

/** Accepts tickets signed with any of the secrets, so that one can be replaced without a gap. */
export function ticketAuthenticator(secrets: readonly TicketSecret[]): Authenticate {
  const keys = secrets.map(keyOf);
  return async (request: AuthRequest) => {
    const claims = await verify(request.ticket, keys);
    if (claims.room !== request.room || claims.queue !== request.queue)
      throw refusal('is for another room or queue');
    if (claims.role !== request.role) throw refusal(`is not for the role ${request.role}`);
    return { subject: claims.sub, rating: claims.rating, data: claims.data } as Identity;
  };
}

async function verify(ticket: string | undefined, keys: readonly Uint8Array[]): Promise<JWTPayload> {
  if (!ticket) throw new Refusal('Unauthorized', 'The relay needs a join ticket.');
  for (const key of keys) {
    try {
      const { payload } = await jwtVerify(ticket, key, {
        algorithms: [ALGORITHM],
        audience: AUDIENCE,
        requiredClaims: ['exp', 'sub'],
        clockTolerance: CLOCK_TOLERANCE_SECONDS,
      });
      return payload;
    } catch (error) {
      if (error instanceof errors.JWTExpired) throw refusal('has expired');
      if (error instanceof errors.JWTClaimValidationFailed)
        throw refusal(`has a missing or wrong "${error.claim}"`);
    }
  }
  throw refusal("is not signed with the relay's secret");
}

function refusal(problem: string): Refusal {
  return new Refusal('Unauthorized', `The ticket ${problem}.`);
}
