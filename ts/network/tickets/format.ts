// What the signer and the relay agree on. This folder must load wherever Web Crypto does, with no module of Node.

export const ALGORITHM = 'HS256';
export const AUDIENCE = 'retick';
const MIN_SECRET_BYTES = 32;

export type TicketSecret = string | Uint8Array;

export function keyOf(secret: TicketSecret): Uint8Array {
  return typeof secret === 'string' ? new TextEncoder().encode(secret) : secret;
}

/** Says why a secret will not do, and never what it holds. Undefined if it will. */
export function describeBadSecret(name: string, secret: unknown): string | undefined {
  if (secret === undefined || secret === null)
    return `${name} is ${secret}. Is the environment variable that it comes from set?`;
  if (typeof secret !== 'string' && !ArrayBuffer.isView(secret))
    return `${name} is a ${typeof secret}, but must be text or a Uint8Array.`;
  const { byteLength } = keyOf(secret as TicketSecret);
  if (byteLength >= MIN_SECRET_BYTES) return undefined;
  return `${name} needs at least ${MIN_SECRET_BYTES} bytes, and this one has ${byteLength}.`;
}

/** Other languages, and databases, write null for a value that is not there. */
export function withoutNulls<T extends object>(claims: T): T {
  return Object.fromEntries(Object.entries(claims).filter(([, value]) => value !== null)) as T;
}
