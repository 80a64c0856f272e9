import { RetickError } from '../../../bindings/errors.js';
import { Ledger, StreamKind } from '../../../bindings/rollback/ledger.js';
import { Timeline } from '../../../bindings/rollback/timeline.js';
import type { Schema } from '../../../schema/model.js';
import type { Emitter } from '../emitter.js';
import { PrimitiveCodec } from '../payloads/primitive-codec.js';
import { RecordCodec, type Payload } from '../payloads/record-codec.js';
import type { PhaseClock } from '../phases/phases.js';
import { placeInSchema, type World } from '../world/world.js';
import type { Signal, SignalEvent } from '../world/signal.js';

type Events = Emitter<SignalEvent<unknown>>;

interface Codec {
  /** How many of the bytes last written identify the event. The core knows the rest from the schema. */
  readonly identityBytes: number;
  write(view: DataView, data: unknown): number;
  read(view: DataView, start: number): unknown;
}

interface Connected {
  readonly signal: Signal<unknown>;
  readonly codec: Codec;
}

type Notice = readonly [stream: Events, event: SignalEvent<unknown>];

function streamOf(signal: Signal<unknown>, kind: number): Events {
  if (kind === StreamKind.Predicted) return signal.Predicted as Events;
  return (kind === StreamKind.Verified ? signal.Verified : signal.Cancelled) as Events;
}

/** The fields that tell one of a signal's events from another, or undefined if all do. */
export function identityOf(schema: Schema, { constructor }: Signal<unknown>): readonly string[] | undefined {
  if ('schemaName' in constructor)
    return schema.signals[placeInSchema(schema, 'signals', constructor)].identity;
  return (constructor as { readonly identity?: readonly string[] }).identity;
}

/** Carries a runner's signals into the core's ledger, and out of it to their subscribers. */
export class SignalBus {
  readonly ledger: Ledger;
  private readonly timeline: Timeline;
  /** By type: the schema's signals, then hand-written ones in the order they were first asked for. */
  private readonly connected: (Connected | undefined)[];
  /** Events from outside the ledger, in the order of their delivery. */
  private readonly cancelled: Notice[] = [];
  private readonly predicted: Notice[] = [];
  private readonly announced: Notice[] = [];
  /** Counts down, to stay clear of the ledger's ids. */
  private lastAnnouncedId = 0;
  private failure: { readonly error: unknown } | undefined;

  constructor(
    private readonly world: World,
    private readonly clock: PhaseClock,
  ) {
    this.ledger = new Ledger(world.core);
    this.timeline = new Timeline(world.core);
    this.connected = world.schema.signals.map(() => undefined);
  }

  get signals(): Signal<unknown>[] {
    return this.connected.flatMap((connected) => connected?.signal ?? []);
  }

  connect(signal: Signal<unknown>): void {
    const { schema } = this.world;
    const declared = 'schemaName' in signal.constructor;
    const type = declared ? placeInSchema(schema, 'signals', signal.constructor) : this.connected.length;
    const name = declared ? schema.signals[type].name : signal.constructor.name;
    const codec = declared ? this.declaredCodec(type) : new PrimitiveCodec(name, identityOf(schema, signal));
    this.connected[type] = { signal, codec };
    signal.channel = {
      emit: (tick, data) => {
        if (tick !== this.timeline.tick) {
          throw new RetickError(
            'WrongTick',
            `${name} was emitted for tick ${tick} during tick ${this.timeline.tick}.`,
          );
        }
        if (this.clock.phase === 'harvest') {
          throw new RetickError(
            'WrongPhase',
            `${name} was emitted in harvest, which re-simulation skips, so a rollback would cancel it. Emit it from a system.`,
          );
        }
        const bytes = codec.write(this.ledger.outgoing, data);
        this.ledger.emit(type, bytes, codec.identityBytes, name);
      },
      announce: (tick, data, late, predictedId) => {
        const id = predictedId ?? --this.lastAnnouncedId;
        const event = late ? { id, tick, data, late } : { id, tick, data };
        if (predictedId === undefined) this.announced.push([streamOf(signal, StreamKind.Predicted), event]);
        this.announced.push([streamOf(signal, StreamKind.Verified), event]);
      },
      predict: (tick, data) => {
        const id = --this.lastAnnouncedId;
        this.predicted.push([streamOf(signal, StreamKind.Predicted), { id, tick, data }]);
        return id;
      },
      cancel: (id, tick, data) => {
        this.cancelled.push([streamOf(signal, StreamKind.Cancelled), { id, tick, data }]);
      },
    };
  }

  /** Runs the subscribers. One that throws does not stop the others; `rethrow` passes its error on. */
  deliver(): void {
    const { ledger } = this;
    while (ledger.next()) {
      const connected = this.connected[ledger.type];
      const events = connected && streamOf(connected.signal, ledger.stream);
      if (!connected || !events?.hasListeners) continue;
      const { id, tick } = ledger;
      const data = ledger.readPayload(connected.codec);
      this.send(events, ledger.late ? { id, tick, data, late: true } : { id, tick, data });
    }
    this.sendAll(this.cancelled);
    this.sendAll(this.predicted);
    this.sendAll(this.announced);
  }

  /** Keeps the first error of the game's view for `rethrow`. */
  defer(error: unknown): void {
    this.failure ??= { error };
  }

  rethrow(): void {
    const { failure } = this;
    this.failure = undefined;
    if (failure) throw failure.error;
  }

  dispose(): void {
    for (const connected of this.connected) {
      if (connected) for (const kind of Object.values(StreamKind)) streamOf(connected.signal, kind).clear();
    }
  }

  private sendAll(notices: Notice[]): void {
    if (notices.length > 0) for (const [stream, event] of notices.splice(0)) this.send(stream, event);
  }

  private send(events: Events, event: SignalEvent<unknown>): void {
    try {
      events.emit(event);
    } catch (error) {
      this.defer(error);
    }
  }

  private declaredCodec(type: number): Codec {
    const codec = new RecordCodec(this.world.schema.signals[type], this.world.store);
    return {
      identityBytes: codec.bytes,
      write(view, data) {
        codec.write(view, data as Payload);
        return codec.bytes;
      },
      read: (view, start) => codec.read(view, start, codec.blank()),
    };
  }
}
