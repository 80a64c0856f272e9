import { RetickError } from '../../../bindings/errors.js';
import type { World } from '../world/world.js';
import type { InputCodec } from './input-codec.js';
import type { AddRPC, DrainInputs, InputSink } from './input.js';

const MAX_WAITING_INPUTS = 1024;

/** The local player's inputs, on their way from the game to the provider. */
export class InputOutbox {
  /** Replaceable, for a view that mounts after the runner is made. */
  drainInputs: DrainInputs | undefined;
  private sink: InputSink | undefined;
  private readonly waiting: { readonly type: number; readonly payload: Uint8Array }[] = [];

  constructor(
    private readonly world: World,
    private readonly codec: InputCodec,
  ) {}

  /** Called between drains, as from a click handler, it keeps the input for the next one. */
  readonly addRPC: AddRPC = (Kind, given) => {
    const type = this.codec.typeOf(Kind);
    if (this.world.inTick) {
      throw new RetickError(
        'InsideTick',
        `A system cannot send ${Kind.schemaName}: it would be sent again by every re-simulation.`,
      );
    }
    if (this.codec.schema.inputs[type].from === 'server') {
      throw new RetickError(
        'ServerOnly',
        `Only the server sends ${Kind.schemaName}. Use emitServerEvent, or \`$from: player\` in ecs.yaml.`,
      );
    }
    const data = this.codec.schema.inputs[type].seen ? this.stamped(given) : given;
    if (this.sink) return this.sink(type, this.codec.encodeBriefly(type, data));
    if (this.waiting.length >= MAX_WAITING_INPUTS) {
      throw new RetickError(
        'InputLogFull',
        `${MAX_WAITING_INPUTS} inputs are already waiting for the next tick.`,
      );
    }
    this.waiting.push({ type, payload: this.codec.encode(type, data) });
  };

  drain(tick: number, sink: InputSink): void {
    if (this.waiting.length > 0) for (const { type, payload } of this.waiting.splice(0)) sink(type, payload);
    this.sink = sink;
    try {
      this.drainInputs?.(tick, this.addRPC);
    } finally {
      this.sink = undefined;
    }
  }

  private stamped(data: { readonly seenAt?: number } | undefined): object {
    return { ...data, seenAt: data?.seenAt ?? this.world.shownAt };
  }
}
