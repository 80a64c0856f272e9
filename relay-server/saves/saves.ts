import { RetickError } from '../../ts/index.js';
import type { RoomEnvironment } from '../room/environment.js';
import { inTime } from '../room/hook-runner.js';
import { type MatchPlan, newRoomRecord, type RoomData, type RoomRecord } from '../room/room-record.js';
import { checkSaveSize, type SavedRoom } from '../room/save-file.js';
import { describeError, messageOf } from '../support/logger.js';
import { Refusal } from '../support/refusal.js';
import { isPromise, type MaybePromise, type Task, wait } from '../support/task.js';
import { type BuildChange, judgeBuildChange } from './build-change.js';
import { parseSave, restoreRoom, type Save } from './restore-room.js';
import { SaveKeeper } from './save-keeper.js';
import { saveKeyOf, type SaveLease, type SaveStore } from './save-store.js';

/** What a smaller save counts as, so that their number is bounded too. */
const LEAST_SAVE_BYTES = 64 * 1024;
const MEASURE_INTERVAL_MS = 60_000;

/** A room that is about to open, and if it is persistent, the right to its save. */
export interface Opening {
  readonly record: RoomRecord;
  readonly lease?: SaveLease;
}

/** Decides what a new room starts from: its stored save, what a hook gives, or nothing. Keeps the persistent ones stored. */
export class Saves {
  /** The relay is on its way down, and cannot wait long for a store. */
  stopping = false;
  private readonly keepers = new WeakMap<SavedRoom, SaveKeeper>();
  private usage: { readonly atMs: number; readonly sizes: Promise<number[]> } | undefined;

  constructor(
    private readonly env: RoomEnvironment,
    private readonly store: SaveStore | undefined,
  ) {}

  *has(code: string): Task<boolean> {
    const store = this.storeFor(code);
    return store !== undefined && (yield* this.ask(store.has(saveKeyOf(code))));
  }

  /** Throws a `Refusal` if there is something to start from that cannot be had. `newData` is not run for a save, which has its own. */
  *prepare(plan: MatchPlan, epoch: number, newData: Task<RoomData | undefined>): Task<Opening> {
    const store = plan.arranged ? undefined : this.storeFor(plan.code);
    if (!store) return yield* this.recordOf(plan, epoch, undefined, newData);

    const lease = yield* this.ask(store.lease(saveKeyOf(plan.code)));
    if (!lease) throw new Refusal('Unavailable', 'The room is open on another relay, or was a moment ago.');
    try {
      const bytes = yield* this.ask(lease.read(this.env.limits.saveBytes));
      const stored = this.parse(plan, bytes);
      if (!stored) yield* this.checkSpace(store);
      const persistent = { follows: stored?.notes?.matchId };
      const save = stored?.notes?.ended ? undefined : stored;
      const { record, changedData } = yield* this.recordOf({ ...plan, persistent }, epoch, save, newData);
      if (save && changedData.length > 0) yield* this.ask(keepCopy(store, plan.code, bytes as Uint8Array));
      return { record, lease };
    } catch (error) {
      yield* wait(lease.release().catch(() => undefined));
      throw error;
    }
  }

  /** Call it before the room opens. */
  watch(room: SavedRoom, lease: SaveLease | undefined): void {
    if (!room.plan.persistent || !this.store) return;
    const keeper = new SaveKeeper(this.env, room, this.store, lease, () => this.stopping);
    this.keepers.set(room, keeper);
    room.hooks.observers.push(keeper);
  }

  /** For a room that has closed: settles when its last save is stored. */
  finishing(room: SavedRoom): MaybePromise<void> {
    return this.keepers.get(room)?.finishing;
  }

  private storeFor(code: string): SaveStore | undefined {
    const { persistent } = this.env.settings;
    const answer: unknown = typeof persistent === 'function' ? persistent(code) : persistent;
    if (isPromise(answer))
      throw new TypeError('room.persistent returned a promise, but must answer at once.');
    return answer ? this.store : undefined;
  }

  /** Anyone who can name a code can add a save, and a store that has filled up would fail the rooms that it holds. */
  private *checkSpace(store: SaveStore): Task<void> {
    const { clock, limits, log } = this.env;
    if (!this.usage || clock.now() - this.usage.atMs >= MEASURE_INTERVAL_MS) {
      this.usage = { atMs: clock.now(), sizes: store.sizes() };
      this.usage.sizes.catch(() => (this.usage = undefined));
    }
    const sizes = yield* this.ask(this.usage.sizes);
    const bytes = sizes.reduce((sum, size) => sum + Math.max(size, LEAST_SAVE_BYTES), 0);
    if (bytes < limits.saveStoreBytes) return;
    log('warn', 'save store full', { bytes, limit: limits.saveStoreBytes });
    throw new Refusal(
      'Refused',
      'The relay has no space for another saved room: it is at limits.saveStoreBytes.',
    );
  }

  private *recordOf(
    plan: MatchPlan,
    epoch: number,
    stored: Save | undefined,
    newData: Task<RoomData | undefined>,
  ): Task<{ record: RoomRecord; changedData: readonly string[] }> {
    const save = stored ?? this.parse(plan, yield* this.askHook(plan));
    const roomData = save && 'replay' in save ? undefined : yield* newData;
    if (!save) return { record: newRoomRecord({ ...plan, roomData }, epoch), changedData: [] };
    const { changedData, rulesChanged } = this.compareBuilds(plan, save);
    const work = restoreRoom(this.env, { ...plan, roomData }, epoch, save, rulesChanged);
    this.env.onWork?.(work.catch(() => undefined));
    try {
      return { record: yield* wait(work), changedData };
    } catch (error) {
      throw this.refuse(plan, error);
    }
  }

  private compareBuilds(plan: MatchPlan, save: Save): BuildChange {
    if (!('replay' in save)) return { changedData: [], rulesChanged: false };
    const key = saveKeyOf(plan.code);
    try {
      const change = judgeBuildChange(this.env, plan, save.replay);
      const items = change.changedData.join(', ');
      if (items) this.env.log('warn', 'save has other data', { save: key, items });
      return change;
    } catch (error) {
      this.env.log('error', 'save refused', { save: key, cause: messageOf(error) });
      throw error;
    }
  }

  private parse(plan: MatchPlan, bytes: Uint8Array | number | undefined): Save | undefined {
    const { limits } = this.env;
    try {
      if (typeof bytes === 'number') checkSaveSize(bytes, limits.saveBytes);
      return bytes instanceof Uint8Array ? parseSave(bytes, limits) : undefined;
    } catch (error) {
      throw this.refuse(plan, error);
    }
  }

  private *askHook({ code, mode, matchId }: MatchPlan): Task<Uint8Array | undefined> {
    const { hooks, counters, log } = this.env;
    try {
      const given = hooks.onRoomLoad?.({ code, mode });
      const bytes: unknown = yield* wait(inTime(this.env, given));
      if (bytes === undefined || bytes instanceof Uint8Array) return bytes;
      throw new TypeError(
        "It must give undefined or a Uint8Array: a snapshot's bytes, or those of ctx.save().",
      );
    } catch (error) {
      counters.hookErrors++;
      log('error', 'hook failed', { match: matchId, hook: 'onRoomLoad', error: describeError(error) });
      throw new Refusal('Refused', 'The game could not load the room.');
    }
  }

  private refuse({ code }: MatchPlan, error: unknown): Refusal {
    const cause = error instanceof RetickError ? error.message : 'It is damaged.';
    this.env.log('error', 'save refused', { save: saveKeyOf(code), cause: messageOf(error) });
    return new Refusal('Refused', `The room's save cannot be loaded, and is left as it is. ${cause}`);
  }

  private *ask<T>(call: Promise<T>): Task<T> {
    try {
      return yield* wait(call);
    } catch (error) {
      this.env.log('error', 'save store failed', { cause: messageOf(error) });
      throw new Refusal('Unavailable', 'The saved rooms cannot be reached.');
    }
  }
}

/** New data may not suit the saved world, and the room's next save replaces it. */
async function keepCopy(store: SaveStore, code: string, bytes: Uint8Array): Promise<void> {
  const lease = await store.lease(`${saveKeyOf(code)}-before`);
  try {
    if (!(await lease?.write(bytes))) throw new Error('The copy of the save is in use.');
  } finally {
    await lease?.release();
  }
}
