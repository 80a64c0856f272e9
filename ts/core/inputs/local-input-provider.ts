import { RetickError } from '../../../bindings/errors.js';
import { Control, SERVER_SLOT } from '../../protocol/log-entry.js';
import type { Init } from '../world/fields.js';
import { AbstractInputProvider } from './input-provider.js';
import type { InputClass, InputSink } from './input.js';
import { TickClock } from './tick-clock.js';

const NO_PAYLOAD = new Uint8Array(0);

/** One player and no network: an input counts on the tick it is drained for, and every tick is verified at once. */
export class LocalInputProvider extends AbstractInputProvider {
  readonly playerSlot: number = 0;
  private readonly clock = new TickClock();
  /** Reused for each input, since the log copies it. */
  private readonly entry = { tick: 0, slot: 0, type: 0, seq: 0, payload: NO_PAYLOAD as Uint8Array };
  private playerSeq = 0;
  private serverSeq = 0;

  private readonly sink: InputSink = (type, payload) =>
    this.log(this.playerSlot, type, ++this.playerSeq, payload);

  /** Does what a relay's hook would: the event arrives on the next tick, from `SERVER_SLOT`. */
  emitServerEvent<Data extends object>(Kind: InputClass<Data>, data?: NoInfer<Init<Data>>): void {
    if (!this.simulation)
      throw new RetickError(
        'BadDependency',
        'Server events can be emitted once the runner has been created.',
      );
    const { codec } = this.simulation;
    const type = codec.typeOf(Kind);
    this.log(SERVER_SLOT, type, ++this.serverSeq, codec.encodeBriefly(type, data));
  }

  update(elapsedMs: number): void {
    this.step(this.clock.ticksDue(elapsedMs, this.simulation.config.frameLength));
    this.simulation.interpolationFactor = this.clock.fraction;
  }

  step(ticks: number): void {
    const { simulation } = this;
    for (let done = 0; done < ticks && simulation.canAdvance; done++) {
      if (!simulation.isPresent(this.playerSlot)) this.join();
      simulation.drainInputs(simulation.tick + 1, this.sink);
      simulation.seal(simulation.tick + 1);
      simulation.advance();
    }
  }

  /** As a relay without hooks does, so that the same systems spawn the player online and off. */
  private join(): void {
    this.log(this.playerSlot, Control.Join, 0, NO_PAYLOAD);
    const { codec } = this.simulation;
    const type = codec.schema.inputs.findIndex(
      ({ name, from }) => name === 'PlayerJoined' && from === 'server',
    );
    if (type >= 0) this.log(SERVER_SLOT, type, 0, codec.encodeBriefly(type, { slot: this.playerSlot }));
  }

  private log(slot: number, type: number, seq: number, payload: Uint8Array): void {
    const { entry } = this;
    entry.tick = this.simulation.tick + 1;
    entry.slot = slot;
    entry.type = type;
    entry.seq = seq;
    entry.payload = payload;
    this.simulation.addInput(entry);
  }
}
