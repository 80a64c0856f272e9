import type { Timer } from '../../ts/network/protocol/index.js';
import type { RoomEnvironment } from '../room/environment.js';
import type { RoomObserver } from '../room/observer.js';
import { checkSaveSize, type SavedRoom, writeSave } from '../room/save-file.js';
import { messageOf } from '../support/logger.js';
import { parseSave } from './restore-room.js';
import { SAVE_LEASE_MS, saveKeyOf, type SaveLease, type SaveStore } from './save-store.js';

const BEAT_MS = SAVE_LEASE_MS / 4;
/** How often a closed room tries to store its last save, and how often if it has moved or the relay is stopping. */
const LAST_TRIES = 600;
const HURRIED_TRIES = 5;
/** How often a room that has moved here asks for its lease. By then the relay that it came from has let go. */
const LEASE_TRIES = 12;

/** Holds a persistent room's lease, and stores the room at intervals and when it closes. */
export class SaveKeeper implements RoomObserver {
  /** From the room's closing, until its save is stored or given up. It never rejects. */
  finishing: Promise<void> | undefined;

  private readonly key: string;
  private timer: Timer | undefined;
  private working: Promise<void> | undefined;
  private unwritten: Uint8Array | undefined;
  private savedAtMs: number;
  /** Until some player's game has run, the save may be one that the game cannot load, and so must stay as it is. */
  private played: boolean;
  private changed = false;
  private lost = false;
  private failing = false;
  private leaseTries = 0;

  /** A room that has come from another relay has no lease yet. */
  constructor(
    private readonly env: RoomEnvironment,
    private readonly room: SavedRoom,
    private readonly store: SaveStore,
    private lease: SaveLease | undefined,
    private readonly isStopping: () => boolean,
  ) {
    this.key = saveKeyOf(room.plan.code);
    this.savedAtMs = env.clock.now();
    this.played = (room.checkpoint?.tick ?? 0) > room.firstTick;
    this.beatLater();
  }

  onSealed(): void {
    this.played ||= this.room.members.some((member) => member.seated && member.hasRun);
    this.changed = this.played;
  }

  onMatchEnd(): void {
    this.savedAtMs = -Infinity;
  }

  onClosed(moved: boolean): void {
    this.timer?.cancel();
    if (this.played && (this.lease ?? !moved)) this.capture();
    this.finishing = this.finish(moved);
  }

  private beatLater(): void {
    const { clock, settings } = this.env;
    this.timer = clock.schedule(() => {
      this.beatLater();
      if (this.changed && clock.now() - this.savedAtMs >= settings.saveIntervalMs) this.capture();
      this.working ??= this.work().then(() => void (this.working = undefined));
    }, BEAT_MS);
  }

  private capture(): void {
    this.changed = false;
    this.savedAtMs = this.env.clock.now();
    try {
      this.unwritten = writeSave(this.room, this.env.limits);
    } catch (error) {
      this.report('room not saved', messageOf(error));
    }
  }

  private async work(): Promise<void> {
    try {
      const lease = this.lease ?? (await this.takeOver());
      if (!lease) return;
      const bytes = this.unwritten;
      if (!(await lease.renew()) || (bytes && !(await lease.write(bytes)))) return this.giveWay();
      if (this.unwritten === bytes) this.unwritten = undefined;
      if (bytes) this.env.log('debug', 'room saved', { match: this.room.plan.matchId, bytes: bytes.length });
      this.failing = false;
    } catch (error) {
      if (!this.failing) this.report('save store failed', messageOf(error));
      this.failing = true;
    }
  }

  /** While nobody held the lease, a relay of another schema may have opened the room, and played on. */
  private async takeOver(): Promise<SaveLease | undefined> {
    const { limits } = this.env;
    const { matchId, persistent } = this.room.plan;
    const lease = await this.store.lease(this.key);
    if (!lease) {
      if (++this.leaseTries === LEASE_TRIES) this.giveWay();
      return undefined;
    }
    try {
      const bytes = await lease.read(limits.saveBytes);
      if (typeof bytes === 'number') checkSaveSize(bytes, limits.saveBytes);
      const author = bytes instanceof Uint8Array ? parseSave(bytes, limits).notes?.matchId : undefined;
      if (bytes === undefined || author === matchId || author === persistent?.follows) this.lease = lease;
      else this.giveWay();
    } finally {
      if (!this.lease) await lease.release();
    }
    return this.lease;
  }

  private giveWay(): void {
    this.lost = true;
    this.report('save taken', 'Another relay has opened the room.');
    this.room.close('RoomClosed', 'The room has been opened on another relay. Join it again.');
  }

  private async finish(moved: boolean): Promise<void> {
    await this.working;
    for (let tries = 0; this.unwritten && !this.lost; tries++) {
      if (tries >= (moved || this.isStopping() ? HURRIED_TRIES : LAST_TRIES)) {
        this.report('room not saved', 'The store did not take its last save.');
        break;
      }
      if (tries > 0) await new Promise<void>((resolve) => this.env.clock.schedule(resolve, BEAT_MS));
      await this.work();
    }
    // One that cannot be released runs out.
    await this.lease?.release().catch(() => undefined);
  }

  private report(event: string, cause: string): void {
    this.env.log('error', event, { match: this.room.plan.matchId, save: this.key, cause });
  }
}
