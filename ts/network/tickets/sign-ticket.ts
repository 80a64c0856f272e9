import { SignJWT } from 'jose';
import { checkOptionKeys } from '../../../bindings/check-options.js';
import { RetickError } from '../../../bindings/errors.js';
import type { KeysOf } from '../../../schema/known-keys.js';
import { type Role, ROLES } from '../protocol/constants.js';
import { ALGORITHM, AUDIENCE, describeBadSecret, keyOf, type TicketSecret, withoutNulls } from './format.js';

const DEFAULT_LIFETIME_SECONDS = 300;

/** Names one room, or one queue. An empty `room` allows a new private room. */
export type TicketClaims = {
  /** The game's own name for the player. */
  readonly subject: string;
  /** `player` by default. */
  readonly role?: Role;
  readonly rating?: number;
  /** Any JSON, for the hooks. */
  readonly data?: unknown;
  /** 300 by default. A ticket is needed only to get in, not to reconnect. */
  readonly expiresInSeconds?: number;
} & ({ readonly room: string; readonly queue?: never } | { readonly queue: string; readonly room?: never });

const CLAIM_NAMES: KeysOf<TicketClaims> = {
  subject: true,
  room: true,
  queue: true,
  role: true,
  rating: true,
  data: true,
  expiresInSeconds: true,
};

/** Makes a join ticket, on the game's own server. */
export async function signTicket(secret: TicketSecret, claims: TicketClaims): Promise<string> {
  checkOptionKeys('A ticket', claims, CLAIM_NAMES);
  const given = withoutNulls(claims);
  const mistake = describeBadSecret('The ticket secret', secret) ?? describeBadClaim(given);
  if (mistake !== undefined) throw new RetickError('BadValue', mistake);
  const { subject, room, queue, role = 'player', rating, data } = given;
  return new SignJWT({ room, queue, role, rating, data })
    .setProtectedHeader({ alg: ALGORITHM })
    .setAudience(AUDIENCE)
    .setSubject(subject)
    .setExpirationTime(Math.floor(Date.now() / 1000) + (given.expiresInSeconds ?? DEFAULT_LIFETIME_SECONDS))
    .sign(keyOf(secret));
}

function describeBadClaim(claims: TicketClaims): string | undefined {
  const { subject, room, queue, role } = claims;
  if (typeof subject !== 'string' || subject === '') return 'A ticket needs a subject, as text.';
  const places = [room, queue].filter((place) => place !== undefined);
  if (places.length !== 1 || typeof places[0] !== 'string')
    return 'A ticket names one room or one queue, as text. An empty room allows a new private room.';
  if (role !== undefined && !ROLES.includes(role)) return `A ticket's role is one of ${ROLES.join(', ')}.`;
  const notNumber = (['rating', 'expiresInSeconds'] as const).find(
    (name) => claims[name] !== undefined && !Number.isFinite(claims[name]),
  );
  return notNumber && `A ticket's ${notNumber} must be a finite number.`;
}
