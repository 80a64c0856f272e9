import { createHash, randomUUID } from 'node:crypto';
import { isIP } from 'node:net';
import { setTimeout } from 'node:timers/promises';
import type { Redis } from 'ioredis';
import { PROTOCOL_VERSION } from '../../ts/network/protocol/index.js';
import { SettingsError } from '../settings.js';
import { messageOf } from '../support/logger.js';
import { sha256Hex } from '../support/sha256.js';
import { LEASE_MS } from './directory.js';
import { type Operation, scriptOf } from './redis-scripts.js';

const TIMEOUT_MS = 2000;
const RECONNECT_DELAY_MS = 200;
/** After an outage every lease looks dead, and a new generation knows no rooms. Owners get this long to say so. */
const SETTLE_MS = LEASE_MS + 500;

export type Argument = string | number | Buffer;

/**
 * Runs the directory's operations on whichever server is the primary, and only on data that has lost no write.
 *
 * A server that restarts from a snapshot, or a replica that is promoted, may hold a match that has since ended. So
 * keys belong to a generation, whose name is written into the script. Redis neither saves nor replicates scripts,
 * so a server that lacks the script of the generation it names has not seen all of it, and a new one begins.
 */
export class RedisConnection {
  /** The SHA-1 of the current generation's script. */
  private script: Promise<string> | undefined;
  /** Infinite from a failure until the next answer. */
  private settledAtMs = 0;

  private constructor(
    private readonly redis: Redis,
    private readonly prefix: string,
  ) {
    redis.on('close', () => (this.settledAtMs = Infinity));
  }

  /** Resolves once rooms can be claimed. */
  static async open(url: string, schemaHash: string): Promise<RedisConnection> {
    const redis = await clientFor(url);
    let cause: unknown;
    redis.on('error', (error) => (cause = error));
    // Relays that differ in script, protocol or schema share nothing.
    const prefix = `retick:${sha256Hex(scriptOf('')).slice(0, 8)}.${PROTOCOL_VERSION}:${schemaHash}:`;
    const connection = new RedisConnection(redis, prefix);
    try {
      await redis.connect();
      while (await isLoading(redis, prefix)) await setTimeout(RECONNECT_DELAY_MS);
      await setTimeout(Math.max(0, SETTLE_MS - (await connection.call<number>('age'))));
      return connection;
    } catch (error) {
      redis.disconnect();
      throw new SettingsError(`Redis at ${new URL(url).host} cannot be used: ${messageOf(cause ?? error)}`);
    }
  }

  /** Whether every live relay has had the time to renew its lease and store its rooms. */
  get settled(): boolean {
    return performance.now() >= this.settledAtMs;
  }

  async call<Reply>(operation: Operation, ...args: Argument[]): Promise<Reply> {
    const script = (this.script ??= this.joinGeneration());
    try {
      const reply = await this.redis.callBuffer('evalsha', await script, 0, this.prefix, operation, ...args);
      if (this.settledAtMs === Infinity) this.settledAtMs = performance.now() + SETTLE_MS;
      return reply as Reply;
    } catch (error) {
      this.settledAtMs = Infinity;
      if (this.script === script) this.startOver();
      throw error;
    }
  }

  close(): void {
    this.redis.disconnect();
  }

  /** A demoted or frozen server keeps its socket open, and only a new one finds where the address leads now. */
  private startOver(): void {
    this.script = undefined;
    if (this.redis.status === 'ready') this.redis.disconnect(true);
  }

  private async joinGeneration(): Promise<string> {
    const { redis, prefix } = this;
    for (;;) {
      const current = (await redis.hget(`${prefix}generation`, 'name')) ?? '';
      const known = createHash('sha1').update(scriptOf(current)).digest('hex');
      if (((await redis.script('EXISTS', known)) as number[])[0] === 1) return known;
      const next = (await redis.script('LOAD', scriptOf(randomUUID()))) as string;
      if (await redis.evalsha(next, 0, prefix, 'succeed', current)) return next;
    }
  }
}

export async function clientFor(url: string): Promise<Redis> {
  if (!/^rediss?:\/\//.test(url) || !URL.canParse(url)) {
    throw new SettingsError('The Redis URL must look like redis://host:port or rediss://host:port.');
  }
  const { default: ioredis } = await import('ioredis').catch(() => {
    throw new SettingsError('Redis needs the ioredis package. Run: npm install ioredis');
  });
  const { protocol, hostname } = new URL(url);
  // Node sends no server name unless it is given one, and an address must not be sent.
  const servername = isIP(hostname.replace(/^\[|\]$/g, '')) ? undefined : hostname;
  return new ioredis.default(url, {
    tls: protocol === 'rediss:' ? { servername } : undefined,
    lazyConnect: true,
    // The check needs INFO, which Redis counts as dangerous.
    enableReadyCheck: false,
    // A command that waited out an outage would act on a room's past.
    enableOfflineQueue: false,
    autoResendUnfulfilledCommands: false,
    maxRetriesPerRequest: 0,
    connectTimeout: TIMEOUT_MS,
    commandTimeout: TIMEOUT_MS,
    disconnectTimeout: RECONNECT_DELAY_MS,
    retryStrategy: () => RECONNECT_DELAY_MS,
  });
}

async function isLoading(redis: Redis, key: string): Promise<boolean> {
  try {
    await redis.exists(key);
    return false;
  } catch (error) {
    if (messageOf(error).startsWith('LOADING')) return true;
    throw error;
  }
}
