export interface QueuedDelta {
  readonly tick: number;
  readonly bytes: Uint8Array;
  /** Whether it starts from nothing. */
  readonly isSnapshot: boolean;
  /** The relay has zeroed the player's held inputs by about this tick. */
  readonly released?: boolean;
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
  /** A snapshot that is still on its way, and the deltas that have come after it. */
  private awaited: { readonly tick: number; readonly later: QueuedDelta[] } | undefined;
  /** Deltas that piled up behind a download, which say nothing of whether the page is hidden. */
  private excusedCount = 0;

  get awaitedTick(): number | undefined {
    return this.awaited?.tick;
  }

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
    return (
      this.deltas.length > MAX_BACKLOG_SECONDS * fps + this.excusedCount || this.bytes > MAX_BACKLOG_BYTES
    );
  }

  push(delta: QueuedDelta): void {
    (this.awaited?.later ?? this.deltas).push(delta);
    this.bytes += delta.bytes.length;
  }

  awaitSnapshot(tick: number): void {
    this.giveUpSnapshot();
    this.awaited = { tick, later: [] };
  }

  supplySnapshot(bytes: Uint8Array): void {
    if (!this.awaited) return;
    const { tick, later } = this.awaited;
    this.deltas = [...this.deltas, { tick, bytes, isSnapshot: true }, ...later];
    this.excusedCount = later.length;
    this.awaited = undefined;
  }

  giveUpSnapshot(): void {
    for (const { bytes } of this.awaited?.later ?? []) this.bytes -= bytes.length;
    this.awaited = undefined;
  }

  shift(): void {
    const { tick, bytes, isSnapshot } = this.deltas.shift() as QueuedDelta;
    this.takenTick = tick;
    if (this.deltas.length === 0) this.excusedCount = 0;
    if (!isSnapshot) this.bytes -= bytes.length;
  }

  clear(takenTick = this.takenTick): void {
    this.deltas = [];
    this.awaited = undefined;
    this.bytes = this.excusedCount = 0;
    this.takenTick = takenTick;
  }
}
