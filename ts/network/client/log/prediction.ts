import type { Simulation } from '../../../simulation/rollback/simulation.js';
import type { MatchLog } from '../../log/match-log.js';
import { type Place, placeInput } from '../../log/placement.js';
import type { LogEntry, Welcome } from '../../protocol/index.js';
import type { OwnInput } from '../inputs/input-stream.js';

const NOWHERE: Place = { tick: 0, room: 0 };

/**
 * Gives a simulation its inputs: the log's, one tick at a time however long the backlog, and the local player's own as
 * guesses until they land. It remembers what it gave for ticks that are not sealed, so that it can take that back.
 */
export class Prediction {
  private readonly fed = new Map<number, LogEntry[]>();
  private readonly guesses = new Map<OwnInput, LogEntry>();

  /** Where each slot's last input went, during `guess`. */
  private readonly places: (Place | undefined)[] = [];

  constructor(private readonly simulation: Simulation) {}

  /** Gives what is known of the ticks up to `lastTick`, and seals those that are final. */
  feed(log: MatchLog, lastTick: number): void {
    const { simulation } = this;
    const sealTo = Math.min(log.sealedTick, lastTick);
    for (let tick = simulation.sealedTick + 1; tick <= lastTick; tick++) {
      const entries = log.peek(tick);
      if (entries.length === 0) continue;
      const fed = this.fed.get(tick) ?? [];
      while (fed.length < entries.length) simulation.addInput(entries[fed.push(entries[fed.length]) - 1]);
      if (tick > sealTo) {
        this.fed.set(tick, fed);
      } else {
        this.fed.delete(tick);
        log.take(tick);
      }
    }
    if (sealTo > simulation.sealedTick) simulation.seal(sealTo);
  }

  /** Takes back the guesses that have been answered otherwise. One that landed as guessed is the log's from then on. */
  correct(): void {
    for (const [input, guess] of this.guesses) {
      if (input.fate === 'open') continue;
      if (input.fate === 'void' || input.tick !== guess.tick) this.remove(guess);
      this.guesses.delete(input);
    }
  }

  /**
   * Puts each open input where the relay will. Those that fall after `lastTick` wait, so the simulation never holds more
   * than its window's worth.
   */
  guess(
    inputs: readonly OwnInput[],
    { slot: ownSlot, inputsPerTick }: Welcome,
    sealedTick: number,
    lastTick: number,
  ): void {
    const places = this.places.fill(undefined);
    for (const input of inputs) {
      const { tick: wantedTick, type, seq, payload, fate, slot = ownSlot } = input;
      let place = places[slot] ?? NOWHERE;
      const last = fate === 'landed' ? { tick: place.tick, room: Math.max(place.room, 1) } : place;
      place = places[slot] = placeInput(
        last,
        wantedTick,
        fate === 'landed' ? 0 : sealedTick + 1,
        inputsPerTick,
      );
      const before = this.guesses.get(input);
      if (fate === 'landed' || before?.tick === place.tick) continue;
      if (before) this.remove(before);
      if (place.tick > lastTick) {
        this.guesses.delete(input);
      } else {
        const guess = { tick: place.tick, slot, type, seq, payload };
        this.guesses.set(input, guess);
        this.simulation.addInput(guess);
      }
    }
  }

  /** Takes back all that is not sealed, since the relay has sent it again. */
  withdraw(): void {
    for (const entry of [...this.fed.values(), [...this.guesses.values()]].flat()) this.remove(entry);
    this.fed.clear();
    this.guesses.clear();
  }

  private remove(entry: LogEntry): void {
    if (entry.tick > this.simulation.sealedTick) this.simulation.removeInput(entry);
  }
}
