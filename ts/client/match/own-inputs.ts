import type { Simulation } from '../../core/index.js';
import { type LogEntry, NO_SLOT, type ProposedInput, type Welcome } from '../../protocol/index.js';

interface OwnInput extends ProposedInput {
  /** The tick asked for, then the one that the relay gave it. */
  tick: number;
  status: 'unsent' | 'sent' | 'accepted';
  /** The entry that the simulation was given as a guess. */
  guess?: LogEntry;
}

/**
 * The local player's inputs, from the moment they are read until their ticks are sealed. Each is predicted
 * on the tick where the relay is expected to put it, and is sent again if a socket is lost with it.
 */
export class OwnInputs {
  /** Inputs that landed on another tick than they asked for. */
  movedCount = 0;
  private inputs: OwnInput[] = [];
  private wrongGuesses: LogEntry[] = [];
  private slot = NO_SLOT;
  private joinTick = 0;
  private inputsPerTick = 1;
  private nextSeq = 1;
  private lastTick = 0;

  /** Keeps `payload`. */
  add(tick: number, type: number, payload: Uint8Array): void {
    this.holdBackTo(tick);
    this.inputs.push({
      seq: this.nextSeq++,
      tick: this.lastTick,
      type,
      payload,
      status: 'unsent',
      guess: undefined,
    });
  }

  /** The inputs that the relay has not been sent, which count as sent from here on. */
  takeUnsent(): readonly ProposedInput[] | undefined {
    if (this.inputs.at(-1)?.status !== 'unsent') return undefined;
    const unsent = this.inputs.filter(({ status }) => status === 'unsent');
    for (const input of unsent) input.status = 'sent';
    return unsent;
  }

  /** Whether a log entry is about this player, and not one who had the slot before. */
  owns(entry: LogEntry): boolean {
    return entry.slot === this.slot && entry.tick >= this.joinTick;
  }

  accept(entry: LogEntry): void {
    const input = this.inputs.find(({ seq, type }) => seq === entry.seq && type === entry.type);
    if (!input) return;
    if (entry.tick !== input.tick) this.movedCount++;
    if (entry.tick !== input.guess?.tick) this.dropGuess(input);
    input.tick = entry.tick;
    input.status = 'accepted';
  }

  /** Returns the input, if it was still waiting for an answer. */
  refuse(seq: number): ProposedInput | undefined {
    const index = this.inputs.findIndex((input) => input.seq === seq);
    if (index < 0) return undefined;
    this.dropGuess(this.inputs[index]);
    return this.inputs.splice(index, 1)[0];
  }

  /** A sealed input is safe even if the relay dies. */
  forgetSealed(sealedTick: number): void {
    while (this.inputs[0]?.status === 'accepted' && this.inputs[0].tick <= sealedTick) this.inputs.shift();
  }

  /** The simulation has lost, or is about to lose, its entries for open ticks. */
  dropGuesses(): void {
    for (const input of this.inputs) this.dropGuess(input);
  }

  /** No later input may ask for a tick before this one. */
  holdBackTo(tick: number): void {
    this.lastTick = Math.max(this.lastTick, tick);
  }

  /** Call for each new socket, before its log goes through `accept`. */
  takeSeat({ resumed, slot, joinTick, lastSeq, inputsPerTick }: Welcome): void {
    this.dropGuesses();
    if (!resumed) this.inputs = [];
    for (const input of this.inputs) input.status = input.seq > lastSeq ? 'unsent' : input.status;
    this.nextSeq = Math.max(resumed ? this.nextSeq : 0, lastSeq + 1);
    this.lastTick = joinTick;
    this.slot = slot;
    this.joinTick = joinTick;
    this.inputsPerTick = inputsPerTick;
  }

  /** Call after that log. What the relay has dealt with and did not show was refused, or is in the checkpoint. */
  forgetUnanswered(): void {
    this.inputs = this.inputs.filter(({ status }) => status !== 'sent');
  }

  withdrawWrongGuesses(simulation: Simulation): void {
    if (this.wrongGuesses.length === 0) return;
    for (const guess of this.wrongGuesses)
      if (guess.tick > simulation.sealedTick) simulation.removeInput(guess);
    this.wrongGuesses = [];
  }

  /**
   * Puts each unanswered input where the relay's rule would: on an open tick, in order, spilling when one is
   * full. Those that fall after `lastTick` wait, so the simulation never holds more than its window's worth.
   */
  predict(simulation: Simulation, sealedTick: number, lastTick: number): void {
    let tick = sealedTick + 1;
    let inTick = 0;
    for (const input of this.inputs) {
      const accepted = input.status === 'accepted';
      if (input.tick > tick || (!accepted && inTick >= this.inputsPerTick)) {
        tick = Math.max(input.tick, tick + 1);
        inTick = 0;
      }
      inTick++;
      if (accepted || input.guess?.tick === tick) continue;
      if (input.guess) simulation.removeInput(input.guess);
      const { type, seq, payload } = input;
      input.guess = tick <= lastTick ? { tick, slot: this.slot, type, seq, payload } : undefined;
      if (input.guess) simulation.addInput(input.guess);
    }
  }

  private dropGuess(input: OwnInput): void {
    if (input.guess) this.wrongGuesses.push(input.guess);
    input.guess = undefined;
  }
}
