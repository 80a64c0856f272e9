import { RetickError } from '../../../bindings/errors.js';
import type { InputCodec } from './input-codec.js';
import type { InputClass, InputSink } from './input.js';
import { SERVER_SLOT } from './log-entry.js';
import { type PropertyCodec, PropertyCodecs, type PropertyPatch } from './properties.js';

/** Keeps the properties of a game with no relay, and logs them when a relay would. */
export class LocalProperties {
  private readonly codecs: PropertyCodecs;
  private readonly due = new Map<number, PropertyCodec>();

  constructor(
    private readonly inputs: InputCodec,
    private readonly payloads: Map<number, Uint8Array>,
  ) {
    this.codecs = new PropertyCodecs(inputs.schema);
  }

  set(Kind: InputClass, values: { readonly slot?: number }, seats: readonly number[]): void {
    const codec = this.codecs.of(Kind);
    const patch = codec.patchOf(values);
    const slot = codec.owner === 'room' ? SERVER_SLOT : (values.slot ?? seats[0]);
    if (codec.owner === 'player' && !seats.includes(slot))
      throw new RetickError('BadValue', `No player has slot ${slot}.`);
    this.change(codec, slot, patch);
  }

  /** Takes what a further player brings to its seat. */
  introduce(slot: number, values: object): void {
    const codec = this.codecs.require('player');
    this.change(codec, slot, codec.patchOf(values));
  }

  onStart(): void {
    if (this.codecs.room) this.change(this.codecs.room, SERVER_SLOT);
  }

  onJoin(slot: number): void {
    if (this.codecs.player) this.change(this.codecs.player, slot);
  }

  onLeave(slot: number): void {
    this.payloads.delete(slot);
    this.due.delete(slot);
  }

  /** Gives each that has changed since the last tick. */
  drain(sink: InputSink): void {
    if (this.due.size === 0) return;
    for (const [slot, { type }] of this.due) sink(type, this.payloads.get(slot) as Uint8Array);
    this.due.clear();
  }

  private change(codec: PropertyCodec, slot: number, patch?: PropertyPatch): void {
    const payload = codec.apply(this.payloads.get(slot), patch, slot);
    this.inputs.sanitise(codec.type, payload);
    this.payloads.set(slot, payload);
    this.due.set(slot, codec);
  }
}
