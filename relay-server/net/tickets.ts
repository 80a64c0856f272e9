import { compactVerify, decodeJwt, errors, type JWTPayload, UnsecuredJWT } from 'jose';
import {
  ALGORITHM,
  AUDIENCE,
  keyOf,
  type TicketSecret,
  withoutNulls,
} from '../../ts/network/tickets/format.js';
import type { Authenticate, AuthRequest } from '../core/authentication.js';
import { canonicalRoomCode } from '../core/room-code.js';
import type { Identity } from '../hooks.js';
import { Refusal } from '../support/refusal.js';

const CLAIM_RULES = { audience: AUDIENCE, requiredClaims: ['exp', 'sub', 'role'], clockTolerance: 5 };

/** Accepts tickets signed with any of the secrets, so that one can be replaced without a gap. */
export function ticketAuthenticator(secrets: readonly TicketSecret[]): Authenticate {
  const keys = secrets.map(keyOf);
  return async ({ ticket, room, queue, role }: AuthRequest) => {
    if (!ticket) throw new Refusal('Unauthorized', 'The relay needs a join ticket.');
    await Promise.any(keys.map((key) => compactVerify(ticket, key, { algorithms: [ALGORITHM] }))).catch(
      () => {
        throw refusal("is not signed with the relay's secret");
      },
    );
    const claims = claimsOf(ticket);
    const named = typeof claims.room === 'string' ? canonicalRoomCode(claims.room) : claims.room;
    if (named !== room || claims.queue !== queue) throw refusal('is for another room or queue');
    if (claims.role !== role) throw refusal(`is not for the role ${role}`);
    if (typeof claims.sub !== 'string' || claims.sub === '') throw wrongClaim('sub');
    if (claims.rating !== undefined && typeof claims.rating !== 'number') throw wrongClaim('rating');
    return { subject: claims.sub, rating: claims.rating, data: claims.data } satisfies Identity;
  };
}

/** For a ticket whose signature holds. jose refuses a null `iat` or `nbf`, so it judges a copy without the nulls. */
function claimsOf(ticket: string): JWTPayload {
  try {
    const copy = new UnsecuredJWT(withoutNulls(decodeJwt(ticket))).encode();
    return UnsecuredJWT.decode(copy, CLAIM_RULES).payload;
  } catch (error) {
    if (error instanceof errors.JWTExpired) throw refusal('has expired');
    if (error instanceof errors.JWTClaimValidationFailed) throw wrongClaim(error.claim);
    throw refusal('is not a JWT');
  }
}

function wrongClaim(name: string): Refusal {
  return refusal(`has a missing or wrong "${name}"`);
}

function refusal(problem: string): Refusal {
  return new Refusal('Unauthorized', `The ticket ${problem}.`);
}
