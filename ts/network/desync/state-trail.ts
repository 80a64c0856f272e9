import type { Simulation } from '../../simulation/rollback/simulation.js';
import { TRAIL_TICKS } from '../protocol/desync-messages.js';

/** A state up to this size is kept on every tick. A larger one is kept less often, for the same cost. */
const BYTES_PER_TICK = 32 * 1024;
const MAX_STRIDE_TICKS = 32;
const NOT_KEPT = new Uint8Array(0);

/** A client's memory of its newest verified ticks: the hash of each, and the state of as many as it can afford. */
export class StateTrail {
  firstTick = 0;
  lastTick = -1;
  private readonly hashWords = new Uint32Array(2 * TRAIL_TICKS);
  private readonly slots = new Array<Uint8Array>(TRAIL_TICKS).fill(NOT_KEPT);
  private readonly lengths = new Uint32Array(TRAIL_TICKS);
  /** A little over the state's size, so that a steady tick allocates nothing. */
  private slotBytes = 0;
  /** A power of two, so that two clients whose states differ in size still keep some of the same ticks. */
  private strideTicks = 1;

  /** Starts afresh unless `tick` follows the last one. */
  record(simulation: Simulation, tick: number): void {
    const follows = this.lastTick >= 0 && tick === this.lastTick + 1;
    this.firstTick = follows ? Math.max(this.firstTick, tick - TRAIL_TICKS + 1) : tick;
    this.lastTick = tick;
    const index = tick % TRAIL_TICKS;
    simulation.copyHash(tick, this.hashWords, 2 * index);
    if (follows && tick % this.strideTicks !== 0) this.slots[index] = NOT_KEPT;
    else this.keepState(simulation, tick, index);
  }

  clear(): void {
    this.firstTick = 0;
    this.lastTick = -1;
  }

  ticks(): number[] {
    return Array.from({ length: this.lastTick - this.firstTick + 1 }, (_, offset) => this.firstTick + offset);
  }

  hashAt(tick: number): string | undefined {
    if (!this.covers(tick)) return undefined;
    const at = 2 * (tick % TRAIL_TICKS);
    return [at + 1, at].map((word) => this.hashWords[word].toString(16).padStart(8, '0')).join('');
  }

  stateAt(tick: number): Uint8Array | undefined {
    const index = tick % TRAIL_TICKS;
    if (!this.covers(tick) || this.slots[index] === NOT_KEPT) return undefined;
    return this.slots[index].subarray(0, this.lengths[index]);
  }

  private covers(tick: number): boolean {
    return tick >= this.firstTick && tick <= this.lastTick;
  }

  private keepState(simulation: Simulation, tick: number, index: number): void {
    if (this.slots[index].length !== this.slotBytes) this.slots[index] = new Uint8Array(this.slotBytes);
    const length = simulation.exportInto(tick, this.slots[index]);
    this.lengths[index] = length;
    if (length <= this.slotBytes && length * 4 > this.slotBytes) return;

    this.slotBytes = length + (length >>> 2);
    const stride = 2 ** (32 - Math.clz32((length - 1) / BYTES_PER_TICK));
    this.strideTicks = Math.min(stride, MAX_STRIDE_TICKS);
    this.keepState(simulation, tick, index);
  }
}
