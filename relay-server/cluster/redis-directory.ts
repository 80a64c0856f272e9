import type { Redis } from 'ioredis';
import { PROTOCOL_VERSION } from '../../ts/protocol/index.js';
import type { Reservation } from '../room/room.js';
import { SettingsError } from '../settings.js';
import { messageOf } from '../support/logger.js';
import {
  type Applicant,
  type Claim,
  type ClaimMode,
  type Directory,
  LEASE_MS,
  type Ownership,
  type QueueEntry,
  type RelayInfo,
  type StoredRoom,
} from './directory.js';
import { type ScriptName, SCRIPTS } from './redis-scripts.js';

/** Rises when what is stored changes shape. Relays that differ in it, or in schema, share nothing. */
const STORAGE_VERSION = 1;
const COMMAND_TIMEOUT_MS = 2000;
const RECONNECT_DELAY_MS = 200;
/** After an outage every lease looks dead, and an emptied Redis knows no rooms. Owners get this long to say so. */
const SETTLE_MS = LEASE_MS + 500;

type Argument = string | number | Buffer;
type Script = (...args: Argument[]) => Promise<unknown>;

const bufferOf = (bytes: Uint8Array): Buffer => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);

export class RedisDirectory implements Directory {
  /** Infinite from a failure until the next answer. */
  private settledAtMs = 0;

  private constructor(
    private readonly redis: Redis,
    private readonly prefix: string,
  ) {
    for (const { name, lua } of SCRIPTS) redis.defineCommand(`retick_${name}`, { lua, numberOfKeys: 0 });
    redis.on('close', () => (this.settledAtMs = Infinity));
  }

  static async connect(url: string, schemaHash: string): Promise<RedisDirectory> {
    if (!/^rediss?:\/\//.test(url) || !URL.canParse(url)) {
      throw new SettingsError('The Redis URL must look like redis://host:port or rediss://host:port.');
    }
    const { default: ioredis } = await import('ioredis').catch(() => {
      throw new SettingsError('Redis needs the ioredis package. Run: npm install ioredis');
    });
    const redis = new ioredis.default(url, {
      lazyConnect: true,
      // A command that waited out an outage would act on a room's past.
      enableOfflineQueue: false,
      autoResendUnfulfilledCommands: false,
      maxRetriesPerRequest: 0,
      commandTimeout: COMMAND_TIMEOUT_MS,
      retryStrategy: () => RECONNECT_DELAY_MS,
    });
    let cause: unknown;
    redis.on('error', (error) => (cause = error));
    try {
      await redis.connect();
      const directory = new RedisDirectory(
        redis,
        `retick:${STORAGE_VERSION}.${PROTOCOL_VERSION}:${schemaHash}:`,
      );
      const uptimeSeconds = Number(/uptime_in_seconds:(\d+)/.exec(await redis.info('server'))?.[1] ?? 0);
      // Redis counts whole seconds, so it may be up to one younger than it says.
      directory.settledAtMs = performance.now() + SETTLE_MS - Math.max(0, uptimeSeconds - 1) * 1000;
      return directory;
    } catch (error) {
      redis.disconnect();
      throw new SettingsError(`Redis at ${new URL(url).host} cannot be used: ${messageOf(cause ?? error)}`);
    }
  }

  async renew(relay: RelayInfo): Promise<{ lapsed: boolean; relays: RelayInfo[] }> {
    const [lapsed, relays] = await this.call<[number, Buffer[]]>('renew', JSON.stringify(relay));
    if (this.settledAtMs === Infinity) this.settledAtMs = performance.now() + SETTLE_MS;
    return { lapsed: lapsed === 1, relays: relays.map((json) => JSON.parse(json.toString()) as RelayInfo) };
  }

  async retire(relayId: string): Promise<void> {
    await this.call('retire', relayId);
  }

  async claim(code: string, relayId: string, mode: ClaimMode): Promise<Claim> {
    const settled = performance.now() >= this.settledAtMs;
    const reply = await this.call<[Buffer, Buffer | number, Buffer[]]>(
      'claim',
      code,
      relayId,
      settled ? mode : 'find',
    );
    const [kind, epoch] = [reply[0].toString(), Number(reply[1])];
    if (kind === 'elsewhere') return { kind, url: reply[1].toString() };
    if (!settled) throw new Error('Redis has only just come back.');
    if (kind === 'created') return { kind, epoch };
    if (kind !== 'taken') return { kind: 'none' };
    const [facts, log, checkpointKey, checkpoint, handedOver] = reply[2];
    const room = {
      facts: facts.toString(),
      log,
      checkpointKey: checkpointKey.toString(),
      checkpoint,
      handedOver: handedOver.toString() === '1',
    };
    return { kind, epoch, room };
  }

  async store({ code, relayId, epoch }: Ownership, room: StoredRoom): Promise<boolean> {
    const args = [
      code,
      relayId,
      epoch,
      room.facts,
      bufferOf(room.log),
      Number(room.handedOver),
      room.checkpointKey,
    ];
    let outcome = String(await this.call<Buffer>('store', ...args));
    if (outcome === 'needs checkpoint') {
      outcome = String(await this.call<Buffer>('store', ...args, bufferOf(room.checkpoint)));
    }
    return outcome === 'stored';
  }

  async remove({ code, relayId, epoch }: Ownership): Promise<void> {
    await this.call('remove', code, relayId, epoch);
  }

  async syncQueue(queue: string, relayId: string, present: readonly Applicant[]): Promise<QueueEntry[]> {
    const applicants = opaqueById(present.map((applicant) => [applicant.id, applicant]));
    const entries = await this.call<[Buffer, number, Buffer][]>('syncQueue', queue, relayId, applicants);
    return entries.map(([applicant, waitedMs, reservation]) => ({
      ...(JSON.parse(applicant.toString()) as Applicant),
      waitedMs,
      reservation: reservation.length > 0 ? (JSON.parse(reservation.toString()) as Reservation) : undefined,
    }));
  }

  async assign(queue: string, reservations: ReadonlyMap<string, Reservation>): Promise<boolean> {
    return (await this.call<number>('assign', queue, opaqueById([...reservations]))) === 1;
  }

  close(): void {
    this.redis.disconnect();
  }

  private async call<Reply>(name: ScriptName, ...args: Argument[]): Promise<Reply> {
    try {
      const scripts = this.redis as unknown as Record<string, Script>;
      return (await scripts[`retick_${name}Buffer`](this.prefix, ...args)) as Reply;
    } catch (error) {
      this.settledAtMs = Infinity;
      throw error;
    }
  }
}

/** The values stay JSON text, which Lua would otherwise round and reshape. */
function opaqueById(entries: readonly (readonly [id: string, value: object])[]): string {
  return JSON.stringify(Object.fromEntries(entries.map(([id, value]) => [id, JSON.stringify(value)])));
}
