import type { Room } from '../room/room.js';
import { spawn, type Task } from '../support/task.js';

/** False if the room has gone to another relay. Undefined if the directory cannot be reached. */
type Append = (sealedTick: number, stretch: Uint8Array) => Task<boolean | undefined>;

/** Stores a room's ticks before its replicas hear of them, since they hold no log to offer the next relay. */
export class TailWriter {
  private writtenTick = 0;
  private isWriting = false;
  private readonly waiting: { readonly tick: number; readonly tell: () => void }[] = [];

  constructor(
    private readonly room: Room,
    private readonly append: Append,
    private readonly onError: (error: unknown) => void,
  ) {}

  /** Calls come back in order. With the directory out of reach they come back all the same, and play goes on. */
  onceStored(tick: number, tell: () => void): void {
    this.waiting.push({ tick, tell });
    if (!this.isWriting) spawn(this.write(), this.onError);
  }

  private *write(): Task<void> {
    const { room, waiting } = this;
    this.isWriting = true;
    try {
      while (waiting.length > 0) {
        const { sealedTick } = room.log;
        const knownTick = Math.max(this.writtenTick, room.storedTick);
        const kept =
          waiting[0].tick <= knownTick || (yield* this.append(sealedTick, room.tailAfter(knownTick)));
        if (kept === false) return void waiting.splice(0);
        if (kept && waiting[0].tick > knownTick) this.writtenTick = sealedTick;
        do waiting.shift()?.tell();
        while (waiting.length > 0 && waiting[0].tick <= (kept ? this.writtenTick : sealedTick));
      }
    } finally {
      this.isWriting = false;
    }
  }
}
