import type { Reservation } from '../room/parts.js';
import type {
  Applicant,
  Claim,
  Directory,
  Ownership,
  QueueEntry,
  RelayInfo,
  RoomLabel,
  StoredRoom,
  StoreOutcome,
  TakenRoom,
} from './directory.js';
import { RedisConnection } from './redis-connection.js';

const bufferOf = (bytes: Uint8Array): Buffer => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
const parse = (json: Buffer): unknown => JSON.parse(json.toString());
const unsettled = (): Error => new Error('Redis has only just come back.');

export class RedisDirectory implements Directory {
  private constructor(private readonly redis: RedisConnection) {}

  static async connect(url: string, schemaHash: string): Promise<RedisDirectory> {
    return new RedisDirectory(await RedisConnection.open(url, schemaHash));
  }

  async renew(relay: RelayInfo): Promise<{ lapsed: boolean; relays: RelayInfo[] }> {
    const [lapsed, relays] = await this.redis.call<[number, Buffer[]]>(
      'renew',
      relay.id,
      JSON.stringify(relay),
    );
    return { lapsed: lapsed === 1, relays: relays.map(parse) as RelayInfo[] };
  }

  async retire(relayId: string): Promise<void> {
    await this.redis.call('retire', relayId);
  }

  async claim(code: string, relayId: string, create: boolean): Promise<Claim> {
    const { settled } = this.redis;
    const [name, epoch, json, ageMs] = await this.redis.call<[Buffer, number, Buffer, number]>(
      'claim',
      code,
      relayId,
      Number(create && settled),
    );
    const kind = name.toString();
    if (kind === 'elsewhere') return { kind, relay: parse(json) as RelayInfo };
    if (!settled) throw unsettled();
    if (kind === 'orphan') return { kind, epoch, label: parse(json) as RoomLabel, ageMs };
    return kind === 'created' ? { kind, epoch } : { kind: 'none' };
  }

  async take({ code, relayId, epoch }: Ownership): Promise<TakenRoom | undefined> {
    const fields = await this.redis.call<Buffer[]>('take', code, relayId, epoch);
    if (fields.length === 0) return undefined;
    const [label, facts, log, checkpointKey, checkpoint, ...tail] = fields;
    return {
      label: parse(label) as RoomLabel,
      facts,
      log,
      checkpointKey: checkpointKey.toString(),
      checkpoint,
      tail,
    };
  }

  async store({ code, relayId, epoch }: Ownership, room: StoredRoom): Promise<StoreOutcome> {
    const { label, facts, log, sealedTick, checkpointKey, checkpoint } = room;
    const args = [
      code,
      relayId,
      epoch,
      JSON.stringify(label),
      bufferOf(facts),
      bufferOf(log),
      sealedTick,
      checkpointKey,
    ];
    let outcome = String(await this.redis.call<Buffer>('store', ...args));
    if (outcome === 'needs checkpoint') {
      outcome = String(await this.redis.call<Buffer>('store', ...args, bufferOf(checkpoint)));
    }
    return outcome as StoreOutcome;
  }

  async append(
    { code, relayId, epoch }: Ownership,
    sealedTick: number,
    stretch: Uint8Array,
  ): Promise<boolean> {
    return (
      (await this.redis.call<number>('append', code, relayId, epoch, sealedTick, bufferOf(stretch))) === 1
    );
  }

  async finish({ code, relayId, epoch }: Ownership, matchId: string): Promise<boolean> {
    // A relay that has taken the match over may not have stored it again yet.
    if (!this.redis.settled) throw unsettled();
    return (await this.redis.call<number>('finish', code, relayId, epoch, matchId)) === 1;
  }

  async remove({ code, relayId, epoch }: Ownership): Promise<void> {
    await this.redis.call('remove', code, relayId, epoch);
  }

  async syncQueue(queue: string, relayId: string, present: readonly Applicant[]): Promise<QueueEntry[]> {
    const applicants = opaqueById(present.map((applicant) => [applicant.id, applicant]));
    const entries = await this.redis.call<[Buffer, number, Buffer][]>(
      'syncQueue',
      queue,
      relayId,
      applicants,
    );
    return entries.map(([applicant, waitedMs, reservation]) => ({
      ...(parse(applicant) as Applicant),
      waitedMs,
      reservation: reservation.length > 0 ? (parse(reservation) as Reservation) : undefined,
    }));
  }

  async assign(queue: string, reservations: ReadonlyMap<string, Reservation>): Promise<boolean> {
    return (await this.redis.call<number>('assign', queue, opaqueById([...reservations]))) === 1;
  }

  async publishRooms(relayId: string, json: string): Promise<void> {
    await this.redis.call('publishRooms', relayId, json);
  }

  async publishedRooms(relayId: string): Promise<string[]> {
    return (await this.redis.call<Buffer[]>('publishedRooms', relayId)).map(String);
  }

  close(): void {
    this.redis.close();
  }
}

/** The values stay JSON text, which Lua would otherwise round and reshape. */
function opaqueById(entries: readonly (readonly [id: string, value: object])[]): string {
  return JSON.stringify(Object.fromEntries(entries.map(([id, value]) => [id, JSON.stringify(value)])));
}
