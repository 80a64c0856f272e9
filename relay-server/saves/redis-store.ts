import type { Redis } from 'ioredis';
import { type Argument, clientFor } from '../cluster/redis-connection.js';
import { SAVE_LEASE_MS, type SaveLease, type SaveStore } from './save-store.js';

/**
 * `retick:save:<key>` is the save, and never expires. `retick:save:<key>:lease` is a hash of `untilMs` and `number`,
 * which is the time of its granting. The highest number wins, so a holder outlasts a Redis that has lost writes.
 */
const SCRIPT = `
local save, operation, number, argument = ARGV[1], ARGV[2], tonumber(ARGV[3]), ARGV[4]
local lease = save .. ':lease'
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local held = redis.call('HMGET', lease, 'number', 'untilMs')
local newest = tonumber(held[1] or 0)
if operation == 'has' then return redis.call('EXISTS', save) end
if operation == 'read' then
  local size = redis.call('STRLEN', save)
  return size > tonumber(argument) and size or redis.call('GET', save)
end
if operation == 'lease' then
  if tonumber(held[2] or 0) > now then return 0 end
  number = math.max(now, newest + 1)
end
if newest > number then return 0 end
if operation == 'write' then redis.call('SET', save, argument) end
local untilMs = operation == 'release' and 0 or now + ${SAVE_LEASE_MS}
redis.call('HSET', lease, 'number', string.format('%d', number), 'untilMs', string.format('%d', untilMs))
redis.call('PEXPIRE', lease, 86400000)
return number`;

type Operation = 'has' | 'lease' | 'read' | 'renew' | 'write' | 'release';

/** Unlike the directory's, its keys belong to no schema, protocol or generation: a save outlives them all. */
export class RedisStore implements SaveStore {
  private constructor(private readonly redis: Redis) {}

  static async connect(url: string): Promise<RedisStore> {
    const redis = await clientFor(url);
    // A call that fails reports it, and the client keeps trying.
    redis.on('error', () => undefined);
    await redis.connect().catch(() => undefined);
    return new RedisStore(redis);
  }

  async has(key: string): Promise<boolean> {
    return (await this.call(key, 'has')) === 1;
  }

  async sizes(): Promise<number[]> {
    const sizes = new Map<string, number>();
    let cursor = '0';
    do {
      const [next, keys] = await this.redis.scan(cursor, 'MATCH', 'retick:save:*', 'COUNT', 1000);
      const saves = keys.filter((key) => !key.endsWith(':lease'));
      await Promise.all(saves.map(async (key) => sizes.set(key, await this.redis.strlen(key))));
      cursor = next;
    } while (cursor !== '0');
    return [...sizes.values()];
  }

  async lease(key: string): Promise<SaveLease | undefined> {
    const number = (await this.call(key, 'lease')) as number;
    if (number === 0) return undefined;
    return {
      read: async (maxBytes) => (await this.call(key, 'read', number, maxBytes)) ?? undefined,
      renew: async () => (await this.call(key, 'renew', number)) !== 0,
      write: async (bytes) => (await this.call(key, 'write', number, Buffer.from(bytes))) !== 0,
      release: async () => void (await this.call(key, 'release', number)),
    };
  }

  close(): void {
    this.redis.disconnect();
  }

  private async call(
    key: string,
    operation: Operation,
    number = 0,
    argument: Argument = '',
  ): Promise<Buffer | number | null> {
    const { redis } = this;
    try {
      const reply = await redis.callBuffer(
        'eval',
        SCRIPT,
        0,
        `retick:save:${key}`,
        operation,
        number,
        argument,
      );
      return reply as Buffer | number | null;
    } catch (error) {
      // A demoted or frozen server keeps its socket open.
      if (redis.status === 'ready') redis.disconnect(true);
      throw error;
    }
  }
}
