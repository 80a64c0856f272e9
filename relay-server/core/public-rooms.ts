import { fromHex, toHex } from '../../ts/network/protocol/index.js';
import { MAX_LISTED_ROOMS, type PublicRoom } from '../../ts/network/protocol/lobby-messages.js';
import type { Directory } from '../cluster/directory.js';
import type { RoomEnvironment } from '../room/environment.js';
import type { Room } from '../room/room.js';
import { messageOf } from '../support/logger.js';
import { type MaybePromise, run, spawn, type Task, wait } from '../support/task.js';

/** How often a relay tells the directory of its rooms, and how long it keeps a list, however many ask. */
const REFRESH_MS = 1000;

/** Its properties are in hex, so that it is JSON. */
type Listing = PublicRoom<string>;

/** The list of public rooms: this relay's, and with a shared directory every live relay's. */
export class PublicRooms {
  private list: MaybePromise<PublicRoom<Uint8Array>[]> = [];
  private listedAtMs = -Infinity;
  private publishedAtMs = -Infinity;
  private hadRooms = false;

  constructor(
    private readonly env: RoomEnvironment,
    private readonly rooms: ReadonlyMap<string, Room>,
    private readonly relayId: string,
    private readonly directory: Directory | undefined,
  ) {}

  *get(): Task<PublicRoom<Uint8Array>[]> {
    const nowMs = this.env.clock.now();
    if (nowMs - this.listedAtMs >= REFRESH_MS) {
      this.listedAtMs = nowMs;
      this.list = run(this.gather());
    }
    return yield* wait(this.list);
  }

  sweep(nowMs: number): void {
    if (!this.directory || nowMs - this.publishedAtMs < REFRESH_MS) return;
    this.publishedAtMs = nowMs;
    const own = this.own();
    if (own.length > 0 || this.hadRooms) spawn(this.publish(own), (error) => this.report(error));
    this.hadRooms = own.length > 0;
  }

  private *publish(own: readonly Listing[]): Task<void> {
    yield* wait(this.directory?.publishRooms(this.relayId, JSON.stringify(own)));
  }

  /** While the directory is down, only this relay's rooms could be joined through it anyway. */
  private *gather(): Task<PublicRoom<Uint8Array>[]> {
    let others: Listing[] = [];
    try {
      const lists = (yield* wait(this.directory?.publishedRooms(this.relayId))) ?? [];
      others = lists.flatMap((json) => JSON.parse(json) as Listing[]);
    } catch (error) {
      this.report(error);
    }
    // A room that has just moved may be in two relays' lists.
    const elsewhere = new Map(
      others.filter(({ room }) => !this.rooms.has(room)).map((listing) => [listing.room, listing]),
    );
    return best([...this.own(), ...elsewhere.values()]).map((listing) => ({
      ...listing,
      properties: fromHex(listing.properties),
    }));
  }

  private own(): Listing[] {
    const shown = [...this.rooms.values()].filter(
      ({ properties, phase }) => properties.isPublic && phase !== 'ended',
    );
    return best(shown.map(listingOf).filter(({ players }) => players > 0));
  }

  private report(error: unknown): void {
    this.env.log('debug', 'directory call failed', { error: messageOf(error) });
  }
}

function listingOf({ plan, phase, roster, properties }: Room): Listing {
  const players = roster.players.length;
  return {
    room: plan.code,
    players,
    maxPlayers: plan.maxPlayers,
    started: phase !== 'lobby',
    joinable: plan.lateJoin && players < plan.maxPlayers,
    gameVersion: plan.build.gameVersion,
    properties: toHex(properties.payload ?? new Uint8Array(0)),
  };
}

/** Those that a player would most want to see. */
function best(listings: Listing[]): Listing[] {
  const rank = ({ joinable, started }: Listing): number => (joinable ? 0 : 2) + Number(started);
  listings.sort((a, b) => rank(a) - rank(b) || b.players - a.players || (a.room < b.room ? -1 : 1));
  return listings.slice(0, MAX_LISTED_ROOMS);
}
