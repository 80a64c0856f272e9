import { RetickError } from '../../../../bindings/errors.js';

const FIRST_RETRY_MS = 100;
/** Early retries stay quick, so that a relay's take-over pauses a match only briefly. */
const QUICK_PERIOD_MS = 5000;
const QUICK_RETRY_MS = 500;
const SLOWEST_RETRY_MS = 5000;

/** The pause before a retry: it doubles up to a cap, less a random part that keeps a room's clients apart. */
export function backOffMs(failures: number, outageMs: number, random: number): number {
  const capMs = outageMs < QUICK_PERIOD_MS ? QUICK_RETRY_MS : Math.min(outageMs / 4, SLOWEST_RETRY_MS);
  return Math.min(FIRST_RETRY_MS * 2 ** failures, capMs) * (1 - random / 2);
}

/** A `ws:` or `wss:` URL for `address`, which may also be `http(s):`, or relative to the page. */
export function toSocketUrl(address: string): string | undefined {
  try {
    const url = new URL(address, typeof location === 'undefined' ? undefined : location.href);
    return /^(http|ws)s?:$/.test(url.protocol) ? url.href.replace(/^http/, 'ws') : undefined;
  } catch {
    return undefined;
  }
}

/** Which relay to try: the room's own, by turns with the game's and with those that a relay listed. */
export class RelayAddresses {
  current: string;
  private readonly configured: readonly string[];
  private known: readonly string[];
  /** The one that last let us in or was named. While the directory is down, no other can point to it. */
  private home?: string;
  private turn = 0;

  constructor(serverUrl: string | readonly string[]) {
    this.configured = [serverUrl].flat().map((address) => toSocketUrl(address) ?? refuse(address));
    this.known = this.configured;
    this.current = this.configured.at(0) ?? refuse('');
  }

  learn(relayUrls: readonly string[]): void {
    this.known = [...new Set([...this.configured, ...relayUrls.flatMap((url) => toSocketUrl(url) ?? [])])];
  }

  /** For a rematch, which opens on the relay that the last match ended on. */
  inherit({ known, current }: RelayAddresses): void {
    this.known = known;
    this.settleOn(current);
  }

  settleOn(url = this.current): void {
    this.home = this.current = url;
  }

  /** The current address failed. */
  moveOn(): void {
    const { current: failed, home, known } = this;
    if (home !== undefined && failed !== home) {
      this.current = home;
      return;
    }
    this.current = known[this.turn++ % known.length];
    if (this.current === failed) this.current = known[this.turn++ % known.length];
  }
}

function refuse(address: string): never {
  const message = `serverUrl must be a ws:// or wss:// address, such as ws://localhost:8080; got "${address}".`;
  throw new RetickError('BadValue', message);
}
