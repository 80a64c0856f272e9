import type { Limits } from '../settings.js';
import { Refusal } from '../support/refusal.js';
import { TokenBucket } from '../support/token-bucket.js';

interface Usage {
  connections: number;
  readonly joins: TokenBucket;
  readonly rooms: TokenBucket;
}

/** One IPv6 customer has a whole /64, so that is what counts as an address. */
export function networkOf(address: string): string {
  if (!address.includes(':')) return address;
  const [head, tail = []] = address.split('::').map((half) => (half ? half.split(':') : []));
  const zeros = Array<string>(Math.max(0, 8 - head.length - tail.length)).fill('0');
  const prefix = [...head, ...zeros, ...tail].slice(0, 4);
  return prefix.map((group) => parseInt(group, 16).toString(16)).join(':');
}

/** How many connections an address holds, and how fast it opens connections and rooms. */
export class AddressLimits {
  private readonly usage = new Map<string, Usage>();

  constructor(private readonly limits: Limits) {}

  /** Counts the connection even when it throws, so that every call pairs with one `disconnect`. */
  connect(address: string, nowMs: number): void {
    const { connectionsPerAddress, joinsPerAddressPerMinute } = this.limits;
    const usage = this.usageOf(address, nowMs);
    if (++usage.connections > connectionsPerAddress) {
      throw new Refusal('Busy', `One address may hold ${connectionsPerAddress} connections.`);
    }
    if (!usage.joins.take(1, nowMs)) {
      throw new Refusal('Busy', `One address may connect ${joinsPerAddressPerMinute} times a minute.`);
    }
  }

  disconnect(address: string, nowMs: number): void {
    this.usageOf(address, nowMs).connections--;
  }

  openRoom(address: string, nowMs: number): void {
    if (this.usageOf(address, nowMs).rooms.take(1, nowMs)) return;
    throw new Refusal('Busy', `One address may open ${this.limits.roomsPerAddressPerMinute} rooms a minute.`);
  }

  forgetIdle(nowMs: number): void {
    for (const [network, { connections, joins, rooms }] of this.usage) {
      if (connections === 0 && joins.isFull(nowMs) && rooms.isFull(nowMs)) this.usage.delete(network);
    }
  }

  private usageOf(address: string, nowMs: number): Usage {
    const perMinute = (count: number): TokenBucket => new TokenBucket(count / 60, count, nowMs);
    const network = networkOf(address);
    const usage = this.usage.get(network) ?? {
      connections: 0,
      joins: perMinute(this.limits.joinsPerAddressPerMinute),
      rooms: perMinute(this.limits.roomsPerAddressPerMinute),
    };
    this.usage.set(network, usage);
    return usage;
  }
}
