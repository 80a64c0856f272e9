import { RetickError } from '../../../bindings/errors.js';
import { Control, SERVER_SLOT } from '../inputs/log-entry.js';
import type { Init } from '../world/fields.js';
import {
  AbstractInputProvider,
  checkPlayerOptions,
  type LocalPlayer,
  type LocalPlayerOptions,
} from './input-provider.js';
import type { InputOutbox } from '../inputs/input-outbox.js';
import type { InputClass, InputSink } from '../inputs/input.js';
import { LocalProperties } from '../inputs/local-properties.js';
import { refuseProperties } from '../inputs/properties.js';
import type { Simulation } from '../rollback/simulation.js';
import type { ECSRunner } from './runner.js';
import { TickClock } from './tick-clock.js';

const NO_PAYLOAD = new Uint8Array(0);

interface Guest {
  readonly outbox: InputOutbox;
  readonly sink: InputSink;
  isLeaving: boolean;
}

/** No network: an input counts on the tick it is drained for, and every tick is verified at once. */
export class LocalInputProvider extends AbstractInputProvider {
  readonly playerSlot: number = 0;
  private readonly clock = new TickClock();
  /** Reused for each input, since the log copies it. */
  private readonly entry = { tick: 0, slot: 0, type: 0, seq: 0, payload: NO_PAYLOAD as Uint8Array };
  private readonly guests = new Map<number, Guest>();
  private readonly sink = this.sinkFor(this.playerSlot);
  private serverSeq = 0;
  /** A state from an online match may have our players down as away. */
  private hasLoaded = false;
  private keptProperties: LocalProperties | undefined;
  private readonly serverSink: InputSink = (type, payload) =>
    this.log(SERVER_SLOT, type, ++this.serverSeq, payload);

  private get properties(): LocalProperties {
    return (this.keptProperties ??= new LocalProperties(this.simulation.codec, this.simulation.properties));
  }

  override attach(simulation: Simulation, runner: ECSRunner): void {
    super.attach(simulation, runner);
    simulation.onStateLoaded.subscribe(() => (this.hasLoaded = true));
  }

  /** Seats another player in the lowest free slot from the next tick: for a shared screen, or a test. */
  override addPlayer(options: LocalPlayerOptions = {}): LocalPlayer {
    this.requireRunner('Players can be added');
    checkPlayerOptions(options);
    const { maxPlayers } = this.simulation.config;
    let slot = 0;
    while (slot === this.playerSlot || this.guests.has(slot)) slot++;
    if (slot >= maxPlayers)
      throw new RetickError('BadValue', `All ${maxPlayers} slots are taken. Raise config.maxPlayers.`);
    const guest = { outbox: this.simulation.createOutbox(), sink: this.sinkFor(slot), isLeaving: false };
    if (options.properties !== undefined) this.properties.introduce(slot, options.properties);
    this.guests.set(slot, guest);
    return {
      slot,
      seated: Promise.resolve(slot),
      error: undefined,
      addRPC: (Kind, data) => void (guest.isLeaving || guest.outbox.addRPC(Kind, data)),
      leave: () => void (guest.isLeaving = true),
    };
  }

  /** Does what a relay's hook would: the event arrives on the next tick, from `SERVER_SLOT`. */
  emitServerEvent<Data extends object>(Kind: InputClass<Data>, data?: NoInfer<Init<Data>>): void {
    this.requireRunner('Server events can be emitted');
    const { codec } = this.simulation;
    const type = codec.typeOf(Kind);
    refuseProperties(codec.schema.inputs[type]);
    this.serverSink(type, codec.encodeBriefly(type, data));
  }

  /** Changes some of the room's properties, or a player's, from the next tick. `values.slot` is 0 by default. */
  setProperties<Data extends object>(Kind: InputClass<Data>, values: NoInfer<Init<Data>>): void {
    this.requireRunner('Properties can be set');
    this.properties.set(Kind, values, [this.playerSlot, ...this.guests.keys()]);
  }

  update(elapsedMs: number): void {
    this.step(this.clock.ticksDue(elapsedMs, this.simulation.config.frameLength));
    this.simulation.interpolationFactor = this.clock.fraction;
  }

  step(ticks: number): void {
    const { simulation } = this;
    for (let done = 0; done < ticks && simulation.canAdvance; done++) {
      if (!simulation.isPresent(this.playerSlot)) this.announce(this.playerSlot, Control.Join, 0);
      else if (this.hasLoaded) this.log(this.playerSlot, Control.Join, 0, NO_PAYLOAD);
      simulation.drainInputs(simulation.tick + 1, this.sink);
      if (this.guests.size > 0) this.serveGuests();
      this.properties.drain(this.serverSink);
      this.hasLoaded = false;
      simulation.seal(simulation.tick + 1);
      simulation.advance();
    }
  }

  private serveGuests(): void {
    const { simulation } = this;
    for (const [slot, { outbox, sink, isLeaving }] of this.guests) {
      const isPresent = simulation.isPresent(slot);
      if (isLeaving) {
        if (isPresent) this.announce(slot, Control.Leave, ++this.serverSeq);
        this.guests.delete(slot);
        this.properties.onLeave(slot);
      } else {
        if (!isPresent) this.announce(slot, Control.Join, ++this.serverSeq);
        else if (this.hasLoaded) this.log(slot, Control.Join, 0, NO_PAYLOAD);
        outbox.drain(simulation.tick + 1, sink);
      }
    }
  }

  /** As a relay without hooks does, so that the same systems spawn the player online and off. */
  private announce(slot: number, change: typeof Control.Join | typeof Control.Leave, seq: number): void {
    this.log(slot, change, 0, NO_PAYLOAD);
    if (slot === this.playerSlot) this.properties.onStart();
    if (change === Control.Join) this.properties.onJoin(slot);
    const { codec } = this.simulation;
    const event = change === Control.Join ? 'PlayerJoined' : 'PlayerLeft';
    const type = codec.schema.inputs.findIndex(({ name, from }) => name === event && from === 'server');
    if (type >= 0) this.log(SERVER_SLOT, type, seq, codec.encodeDeclared(type, { slot, playerSlot: slot }));
  }

  private sinkFor(slot: number): InputSink {
    let seq = 0;
    return (type, payload) => this.log(slot, type, ++seq, payload);
  }

  private requireRunner(action: string): void {
    if (!this.simulation)
      throw new RetickError('BadDependency', `${action} once the runner has been created.`);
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
