export interface QueuedDelta {
  readonly tick: number;
  readonly bytes: Uint8Array;
  /** Whether it starts from nothing. */
  readonly isSnapshot: boolean;
}

/** A page that leaves more than this unplayed is hidden, and starts again from a snapshot when it is back. */
const MAX_BACKLOG_SECONDS = 5;
const MAX_BACKLOG_BYTES = 64 * 2 ** 20;

/** The deltas that have arrived and are not due yet. */
export class DeltaQueue {
  /** The newest tick that was taken, or before the first, the one after which events are wanted. */
  private takenTick = -1;
  private deltas: QueuedDelta[] = [];
  private bytes = 0;

  get next(): QueuedDelta | undefined {
    return this.deltas[0];
  }

  /** The newest tick whose events have been or will be delivered. */
  get heardTick(): number {
    return this.deltas.at(-1)?.tick ?? this.takenTick;
  }

  get hasSnapshot(): boolean {
    return this.deltas.some(({ isSnapshot }) => isSnapshot);
  }

  isOverfull(fps: number): boolean {
    return this.deltas.length > MAX_BACKLOG_SECONDS * fps || this.bytes > MAX_BACKLOG_BYTES;
  }

  push(delta: QueuedDelta): void {
    this.deltas.push(delta);
    if (!delta.isSnapshot) this.bytes += delta.bytes.length;
  }

  shift(): void {
    const { tick, bytes, isSnapshot } = this.deltas.shift() as QueuedDelta;
    this.takenTick = tick;
    if (!isSnapshot) this.bytes -= bytes.length;
  }

  clear(takenTick = this.takenTick): void {
    this.deltas = [];
    this.bytes = 0;
    this.takenTick = takenTick;
  }
}
