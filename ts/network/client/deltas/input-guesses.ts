import { type Place, placeInput } from '../../log/placement.js';
import type { InputStream, OwnInput } from '../inputs/input-stream.js';

const NOWHERE: Place = { tick: 0, room: 0 };

/** Where a replica expects the inputs to apply that the tick it shows does not include. */
export class InputGuesses {
  private readonly ticks = new Map<OwnInput, number>();
  /** By type, what the player held on the tick that is shown. */
  private readonly held = new Map<number, OwnInput>();

  constructor(
    private readonly stream: InputStream,
    private readonly isHeld: (type: number) => boolean,
  ) {}

  /** The tick that is shown includes the input. */
  settle(input: OwnInput): void {
    if (this.isHeld(input.type)) this.held.set(input.type, input);
  }

  release(): void {
    this.held.clear();
  }

  /** Puts each input where the relay has, or will. Returns whether that changes a tick up to `lastTick`. */
  update(sealedTick: number, inputsPerTick: number, lastTick: number): boolean {
    const { ticks } = this;
    const { inputs } = this.stream;
    let firstChange = Infinity;
    for (const [input, tick] of ticks) {
      if (inputs.includes(input)) continue;
      if (input.fate === 'void' || input.tick !== tick) firstChange = Math.min(firstChange, tick);
      ticks.delete(input);
    }
    let place = NOWHERE;
    for (const input of inputs) {
      if (input.fate === 'open') place = placeInput(place, input.tick, sealedTick + 1, inputsPerTick);
      const tick = input.fate === 'open' ? place.tick : input.tick;
      const before = ticks.get(input) ?? Infinity;
      if (tick !== before) firstChange = Math.min(firstChange, tick, before);
      ticks.set(input, tick);
    }
    return firstChange <= lastTick;
  }

  /** Those of one tick, and every value that is held on it. */
  readonly on = (tick: number): OwnInput[] => {
    const held = new Map(this.held);
    const pressed: OwnInput[] = [];
    for (const [input, guess] of this.ticks) {
      if (guess <= tick && this.isHeld(input.type)) held.set(input.type, input);
      else if (guess === tick) pressed.push(input);
    }
    return [...held.values(), ...pressed];
  };
}
