import { setTimeout as sleep } from 'node:timers/promises';
import type { PageState } from '../../ts/network/protocol/dev-messages.js';
import { type Build, toHex, type Transfer } from '../../ts/network/protocol/index.js';
import { StateConverter } from '../../ts/network/replay/state-converter.js';
import { expectLoadedTick } from '../../ts/network/replay/stored-state.js';
import type { RoomEnvironment } from '../room/environment.js';
import type { Room } from '../room/room.js';
import type { MatchPlan, RoomRecord } from '../room/room-record.js';
import { messageOf } from '../support/logger.js';
import { packQuickly, unpackQuickly } from '../support/pack.js';

const REFEREE_POLL_MS = 20;
const REFEREE_POLLS = 150;

/**
 * The matches that a development server takes from one relay to the next, to go on under edited rules. Each waits
 * for its first page, however long that takes to mend.
 */
export class CarriedRooms {
  /** Those of the relay that is running. */
  rooms: ReadonlyMap<string, Room> = new Map();
  private readonly records = new Map<string, RoomRecord>();

  /** The new rules play every input after a room's checkpoint again, so that must be as late as it can be. */
  async takeStates(askPages: () => Promise<PageState[]>): Promise<void> {
    const rooms = [...this.rooms.values()].filter(({ phase }) => phase === 'running');
    const unrefereed = rooms.filter(({ referee }) => !referee || referee.status === 'failed');
    const [states] = await Promise.all([
      unrefereed.length > 0 ? askPages() : [],
      ...rooms.filter((room) => !unrefereed.includes(room)).map(askReferee),
    ]);
    for (const { matchId, tick, base64 } of states.toSorted((a, b) => a.tick - b.tick)) {
      const room = unrefereed.find(({ plan }) => plan.matchId === matchId);
      if (room && tick > room.firstTick)
        room.supplyCheckpoint(packQuickly('state', tick, Buffer.from(base64, 'base64')));
    }
  }

  /** Call it just before the relay closes. A room that is kept in a save or in Redis comes back from there. */
  pickUp(): void {
    for (const room of [...this.rooms.values()]) {
      if (room.ending || room.plan.persistent || room.plan.macKey) continue;
      this.records.set(room.plan.code, room.toRecord());
      room.close('Unavailable', 'The rules have been edited.', true);
    }
  }

  get size(): number {
    return this.records.size;
  }

  has(code: string): boolean {
    return this.records.has(code);
  }

  clear(): void {
    this.records.clear();
  }

  /** The room under `build`, with a new id, since its old log no longer leads to its state. Undefined if that does not fit. */
  async take(
    env: RoomEnvironment,
    code: string,
    build: Build,
    epoch: number,
  ): Promise<RoomRecord | undefined> {
    const { facts, entries, checkpoint } = this.records.get(code) as RoomRecord;
    this.records.delete(code);
    const plan = { ...facts.plan, build, matchId: toHex(env.randomBytes(16)) };
    try {
      return {
        facts: { ...facts, plan, epoch, resumes: [{ epoch, tick: facts.sealedTick }] },
        entries,
        checkpoint: checkpoint && (await withOptionalHeap(env, plan, checkpoint)),
      };
    } catch (error) {
      env.log('warn', 'match not carried', { match: facts.plan.matchId, cause: messageOf(error) });
      return undefined;
    }
  }
}

async function askReferee(room: Room): Promise<void> {
  const tick = room.log.firstOpenTick;
  room.referee?.onVoteCalled(tick);
  for (let polls = 0; polls < REFEREE_POLLS && (room.checkpoint?.tick ?? 0) < tick && !room.closed; polls++)
    await sleep(REFEREE_POLL_MS);
}

/** The edited systems may make other cursors or grids. */
async function withOptionalHeap(
  { schema }: RoomEnvironment,
  { build: { maxEntities, shards }, maxPlayers }: MatchPlan,
  state: Transfer,
): Promise<Transfer> {
  const bytes = unpackQuickly(state);
  const world = await StateConverter.open(
    { schema, config: { maxEntities, shards, maxPlayers } },
    bytes.length,
  );
  world.view.load(bytes);
  expectLoadedTick(state.tick, world.view);
  return packQuickly('state', state.tick, world.export(true));
}
