import type { Simulation } from '../../core/index.js';
import { type Bundle, type LogEntry, ProtocolError } from '../../protocol/index.js';

interface TickEntries {
  readonly entries: LogEntry[];
  /** How many of them the simulation has been given. */
  fed: number;
}

/**
 * The part of the relay's log that the simulation has not sealed yet. Messages fill it at any time,
 * also while no frame runs, and the simulation is fed one tick at a time, however long the backlog.
 */
export class MatchLog {
  sealedTick = 0;
  /** Entries held. */
  size = 0;
  private readonly ticks = new Map<number, TickEntries>();
  /** Entries that the simulation has and the log no longer does. */
  private withdrawn: LogEntry[] = [];

  append({ sealedTick, entries }: Bundle): void {
    if (sealedTick < this.sealedTick) throw new ProtocolError(`Tick ${this.sealedTick} was unsealed`);
    for (const entry of entries) {
      if (entry.tick <= this.sealedTick) throw new ProtocolError(`Sealed tick ${entry.tick} got an input`);
      const tick = this.ticks.get(entry.tick);
      if (tick) tick.entries.push(entry);
      else this.ticks.set(entry.tick, { entries: [entry], fed: 0 });
    }
    this.size += entries.length;
    this.sealedTick = sealedTick;
  }

  /** Forgets the ticks after `sealedTick`, which the relay is about to send again. */
  restartAfter(sealedTick: number): void {
    for (const [tick, { entries, fed }] of this.ticks) {
      if (tick <= sealedTick) continue;
      this.withdrawn.push(...entries.slice(0, fed));
      this.drop(tick);
    }
    this.sealedTick = sealedTick;
  }

  /** Forgets the ticks that a state already covers. */
  discardThrough(lastTick: number): void {
    for (const tick of this.ticks.keys()) if (tick <= lastTick) this.drop(tick);
  }

  /** Gives the simulation what is known of the ticks up to `lastTick`, and seals those that are final. */
  feed(simulation: Simulation, lastTick: number): void {
    const sealTo = Math.min(this.sealedTick, lastTick);
    for (let tick = simulation.sealedTick + 1; tick <= lastTick; tick++) {
      const held = this.ticks.get(tick);
      if (!held) continue;
      while (held.fed < held.entries.length) simulation.addInput(held.entries[held.fed++]);
      if (tick <= sealTo) this.drop(tick);
    }
    if (sealTo > simulation.sealedTick) simulation.seal(sealTo);
  }

  /** Takes back from the simulation what `restartAfter` forgot. */
  withdraw(simulation: Simulation): void {
    if (this.withdrawn.length === 0) return;
    for (const entry of this.withdrawn) if (entry.tick > simulation.sealedTick) simulation.removeInput(entry);
    this.withdrawn = [];
  }

  private drop(tick: number): void {
    this.size -= this.ticks.get(tick)?.entries.length ?? 0;
    this.ticks.delete(tick);
  }
}
