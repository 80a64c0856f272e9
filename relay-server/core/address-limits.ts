import { DEFAULT_LIMITS, type Limits } from '../settings.js';
import { Refusal } from '../support/refusal.js';
import { TokenBucket } from '../../ts/network/protocol/index.js';

/** A proxy that does not name its clients brings them all under its own address, which so gets this many shares. */
const SHARES_OF_THIS_MACHINE = 1000;
const PER_ADDRESS = [
  'connectionsPerAddress',
  'joinsPerAddressPerMinute',
  'roomsPerAddressPerMinute',
  'listsPerAddressPerMinute',
  'downloadBytesPerAddressPerMinute',
] as const;

/** Where a program on this machine connects from. A Unix socket has no address. */
export function isThisMachine(address: string): boolean {
  return address === '127.0.0.1' || address === '::1' || address === '';
}

interface Usage {
  connections: number;
  readonly joins: TokenBucket;
  readonly rooms: TokenBucket;
  readonly lists: TokenBucket;
  readonly downloads: TokenBucket;
}

/** One IPv6 customer has a whole /64, so that is what counts as an address. */
export function networkOf(address: string): string {
  if (!address.includes(':')) return address;
  const [head, tail = []] = address.split('::').map((half) => (half ? half.split(':') : []));
  const zeros = Array<string>(Math.max(0, 8 - head.length - tail.length)).fill('0');
  const prefix = [...head, ...zeros, ...tail].slice(0, 4);
  return prefix.map((group) => parseInt(group, 16).toString(16)).join(':');
}

/** How many connections an address holds, and how fast it opens connections and rooms and fetches states. */
export class AddressLimits {
  private readonly usage = new Map<string, Usage>();
  private readonly localLimits: Limits;

  constructor(private readonly limits: Limits) {
    // A limit that the game has changed is taken at its word.
    const defaults = PER_ADDRESS.filter((name) => limits[name] === DEFAULT_LIMITS[name]);
    const raised = defaults.map((name) => [name, limits[name] * SHARES_OF_THIS_MACHINE] as const);
    this.localLimits = { ...limits, ...Object.fromEntries(raised) };
  }

  /** Counts the connection even when it throws, so that every call pairs with one `disconnect`. */
  connect(address: string, nowMs: number): void {
    const { connectionsPerAddress } = this.limitsOf(address);
    const usage = this.usageOf(address, nowMs);
    if (++usage.connections > connectionsPerAddress) {
      throw new Refusal('Busy', `One address may hold ${connectionsPerAddress} connections.`);
    }
    this.join(address, nowMs);
    if (!this.mayDownload(address, nowMs)) {
      const limit = this.limitsOf(address).downloadBytesPerAddressPerMinute;
      throw new Refusal('Busy', `One address may fetch ${limit} bytes of states and logs a minute.`);
    }
  }

  join(address: string, nowMs: number): void {
    if (this.usageOf(address, nowMs).joins.take(1, nowMs)) return;
    const limit = this.limitsOf(address).joinsPerAddressPerMinute;
    throw new Refusal('Busy', `One address may connect ${limit} times a minute.`);
  }

  mayDownload(address: string, nowMs: number): boolean {
    return this.usageOf(address, nowMs).downloads.take(0, nowMs);
  }

  download(address: string, bytes: number, nowMs: number): void {
    this.usageOf(address, nowMs).downloads.charge(bytes, nowMs);
  }

  disconnect(address: string, nowMs: number): void {
    this.usageOf(address, nowMs).connections--;
  }

  openRoom(address: string, nowMs: number): void {
    if (this.usageOf(address, nowMs).rooms.take(1, nowMs)) return;
    const limit = this.limitsOf(address).roomsPerAddressPerMinute;
    throw new Refusal('Busy', `One address may open ${limit} rooms a minute.`);
  }

  listRooms(address: string, nowMs: number): void {
    if (this.usageOf(address, nowMs).lists.take(1, nowMs)) return;
    const limit = this.limitsOf(address).listsPerAddressPerMinute;
    throw new Refusal('Busy', `One address may list the rooms ${limit} times a minute.`);
  }

  forgetIdle(nowMs: number): void {
    for (const [network, { connections, joins, rooms, lists, downloads }] of this.usage) {
      const rested =
        connections === 0 && [joins, rooms, lists, downloads].every((bucket) => bucket.isFull(nowMs));
      if (rested) this.usage.delete(network);
    }
  }

  private limitsOf(address: string): Limits {
    return isThisMachine(address) ? this.localLimits : this.limits;
  }

  private usageOf(address: string, nowMs: number): Usage {
    const perMinute = (count: number): TokenBucket => new TokenBucket(count / 60, count, nowMs);
    const limits = this.limitsOf(address);
    // Other addresses in ::/64 must not share the allowance of ::1.
    const network = isThisMachine(address) ? address : networkOf(address);
    const usage = this.usage.get(network) ?? {
      connections: 0,
      joins: perMinute(limits.joinsPerAddressPerMinute),
      rooms: perMinute(limits.roomsPerAddressPerMinute),
      lists: perMinute(limits.listsPerAddressPerMinute),
      downloads: perMinute(limits.downloadBytesPerAddressPerMinute),
    };
    this.usage.set(network, usage);
    return usage;
  }
}
