import { RetickError } from '../../../bindings/errors.js';
import { Emitter, type Stream } from '../emitter.js';
import type { Init } from './fields.js';
import { injectable, type InjectableDecorator } from './injection.js';

export interface SignalEvent<Data> {
  /** The same on an event's Predicted and on the Verified or Cancelled that ends it. */
  readonly id: number;
  /** With `data`, as last simulated: a rollback may move an event, or correct what does not identify it. */
  readonly tick: number;
  readonly data: Data;
  /** Present on events from catching up, which are too old for a sound or an effect. */
  readonly late?: true;
}

/** The fields that may be left out: a list's length, and an optional value with its flag. */
type Implied<Data> = {
  [Name in keyof Data & string]: `${Name}Present` extends keyof Data
    ? Name | `${Name}Present`
    : Data[Name] extends ArrayBufferView | readonly object[]
      ? `${Name}Length`
      : never;
}[keyof Data & string];

/** A payload as a system may give it, with any list of numbers for an array. */
type Emitted<Data> = Data extends object ? Init<Data> & Required<Omit<Init<Data>, Implied<Data>>> : never;

/** @internal How a signal reaches its runner's ledger. */
export interface SignalChannel {
  emit(tick: number, data: unknown): void;
  /** With the id that `predict` gave, the event is only Verified. */
  announce(tick: number, data: unknown, late?: boolean, predictedId?: number): void;
  predict(tick: number, data: unknown): number;
  cancel(id: number, tick: number, data: unknown): void;
}

/** An event from the simulation to the view. Each is Predicted once, and then Verified or Cancelled once. */
export abstract class Signal<Data = void> {
  /** As soon as the event is simulated. It may yet be undone. */
  readonly Predicted: Stream<SignalEvent<Data>> = new Emitter();
  /** When its tick is final. */
  readonly Verified: Stream<SignalEvent<Data>> = new Emitter();
  /** When a rollback has undone it, and it has not come back on a tick nearby. */
  readonly Cancelled: Stream<SignalEvent<Data>> = new Emitter();
  /** @internal */
  channel: SignalChannel | undefined = undefined;

  /** For systems. `tick` is the one that `update` was given. */
  emit(tick: number, data: NoInfer<Data | Emitted<Data>>): void {
    this.connected().emit(tick, data);
  }

  /** For news from outside the simulation, which no rollback undoes: Predicted and Verified after this frame. */
  announce(tick: number, data: Data): void {
    this.connected().announce(tick, data);
  }

  private connected(): SignalChannel {
    if (this.channel) return this.channel;
    throw new RetickError(
      'BadDependency',
      `This ${this.constructor.name} belongs to no runner. Inject it, or use runner.get.`,
    );
  }
}

/** Marks a hand-written signal class. Its `static identity` may list the fields that tell one event from another. */
export function ECSSignal(): InjectableDecorator {
  return injectable();
}
