import type { RelayOptions } from './options.js';
import type { Room } from './room/room.js';
import { resolveLimits, type RoomSettings } from './settings.js';
import { TelemetryServer } from './telemetry/telemetry-server.js';
import { RefereeThreads } from './referee/thread-pool.js';

/** What a relay with a referee runs beside its rooms: the worker threads, and perhaps telemetry. */
export class RefereeService {
  telemetry: TelemetryServer | undefined;

  private constructor(
    readonly threads: RefereeThreads,
    private readonly options: RelayOptions,
  ) {}

  static async start(options: RelayOptions): Promise<RefereeService | undefined> {
    const { referee, schema, limits, telemetry } = options;
    if (referee === undefined) return undefined;
    const threads = await RefereeThreads.start(referee, schema, resolveLimits(limits), Boolean(telemetry));
    return new RefereeService(threads, options);
  }

  /** What is left unsaid comes from the game, so that no client chooses how large a world the referee builds. */
  settle(room: Partial<RoomSettings> = {}): Partial<RoomSettings> {
    const given = Object.entries(room).filter(([, value]) => value !== undefined);
    return { ...this.threads.game.room, ...Object.fromEntries(given) };
  }

  async show(rooms: ReadonlyMap<string, Room>): Promise<void> {
    const { telemetry } = this.options;
    if (telemetry) this.telemetry = await TelemetryServer.listen(rooms, telemetry === true ? {} : telemetry);
  }

  async close(): Promise<void> {
    await Promise.all([this.telemetry?.close(), this.threads.close()]);
  }
}
