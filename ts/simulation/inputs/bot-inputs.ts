import { sha256 } from '@noble/hashes/sha2.js';
import { utf8ToBytes } from '@noble/hashes/utils.js';
import { RetickError } from '../../../bindings/errors.js';
import { BOT_INPUT_BYTES, BotStore, type InputShape } from '../../../bindings/rollback/bot-store.js';
import type { InputLog } from '../../../bindings/rollback/input-log.js';
import { enumMembers, type Schema } from '../../../schema/model.js';
import type { Init } from '../world/fields.js';
import { WorldService } from '../world/world.js';
import type { InputCodec } from './input-codec.js';
import type { InputClass } from './input.js';
import { Control } from './log-entry.js';

const AWAY = 1;
export const DRIVEN = 2;

/** A digest of all that decides what the bytes of the bots' inputs mean. */
export function botLayoutOf(schema: Schema): number {
  const declared = schema.inputs.map(({ name, held, fields }) => [
    name,
    held,
    fields.map((field) => {
      const { type, length, min, max, variable } = field;
      const members = enumMembers(schema, field).slice(0, field.enum?.size);
      return [field.name, type, length, min, max, variable?.kind, members];
    }),
  ]);
  return new DataView(sha256(utf8ToBytes(JSON.stringify(declared))).buffer).getInt32(0, true);
}

/** Lets a system send the inputs of a slot whose player is missing. The rules read them on the next tick, as any player's. */
export class BotInputs extends WorldService {
  private log!: InputLog;
  private codec!: InputCodec;
  private store!: BotStore;

  /** @internal */
  connect(log: InputLog, codec: InputCodec): void {
    const { inputs } = codec.schema;
    const shapes = inputs.map(({ held }, type): InputShape => {
      const { layout } = codec.record(type);
      return { held, bytes: layout.wholeBytes, fits: layout.measure.bind(layout) };
    });
    this.log = log;
    this.codec = codec;
    this.store = new BotStore(this.world.core, shapes, botLayoutOf(codec.schema));
  }

  /** `away` is a player who keeps the slot, but whose connection has dropped or whose game is not running. */
  seatOf(slot: number): 'empty' | 'away' | 'playing' {
    const flags = this.flagsOf(slot);
    if (!this.log.isPresent(slot)) return 'empty';
    return flags & AWAY ? 'away' : 'playing';
  }

  /** True from a bot's first input until `release`, or until a player joins the slot or comes back to it. */
  drives(slot: number): boolean {
    return (this.flagsOf(slot) & DRIVEN) !== 0;
  }

  /** Sends an input for a slot that is `empty` or `away`. */
  addRPC<Data extends object>(slot: number, Kind: InputClass<Data>, data?: NoInfer<Init<Data>>): void {
    const { codec, store } = this;
    const { inputs } = codec.schema;
    const type = codec.typeOf(Kind);
    this.requireTick();
    if (this.seatOf(slot) === 'playing')
      throw new RetickError('BadInput', `A bot cannot send for slot ${slot}, whose player is playing.`);
    if (inputs[type].from === 'server')
      throw new RetickError('ServerOnly', `Only the server sends ${Kind.schemaName}, so a bot cannot.`);
    const payload = inputs[type].held ? codec.encodeWhole(type, data) : codec.encodeBriefly(type, data);
    if (!this.drives(slot)) {
      store.setFlags(slot, store.flagsOf(slot) | DRIVEN);
      for (let other = 0; other < inputs.length; other++) if (inputs[other].held) this.put(slot, other);
    }
    this.put(slot, type, payload);
  }

  /** Takes the bot out of a slot from the next tick, with what it holds. */
  release(slot: number): void {
    this.requireTick();
    this.store.setFlags(slot, this.flagsOf(slot) & ~DRIVEN);
    this.store.removeSlot(slot);
  }

  /** @internal Runs before the tick's first system. */
  update(tick: number): void {
    const { log, store } = this;
    if (!store.keepIfSound())
      for (let slot = 0; slot < this.world.config.maxPlayers; slot++) this.release(slot);
    for (let index = 0, count = log.findOnTick(tick); index < count; index++) {
      const type = log.typeAt(index);
      const slot = log.slotAt(index);
      if (type === Control.Release) store.setFlags(slot, store.flagsOf(slot) | AWAY);
      if (type !== Control.Join) continue;
      store.setFlags(slot, 0);
      store.removeSlot(slot);
    }
    store.supply();
  }

  private flagsOf(slot: number): number {
    const { maxPlayers } = this.world.config;
    if (Number.isInteger(slot) && slot >= 0 && slot < maxPlayers) return this.store.flagsOf(slot);
    throw new RetickError('BadValue', `There is no slot ${slot}: config.maxPlayers is ${maxPlayers}.`);
  }

  private put(slot: number, type: number, payload?: Uint8Array): void {
    if (this.store.put(slot, type, payload)) return;
    throw new RetickError('InputLogFull', `The bots' inputs for one tick may take ${BOT_INPUT_BYTES} bytes.`);
  }

  private requireTick(): void {
    if (this.world.inTick) return;
    throw new RetickError('WrongPhase', 'Only a system can drive a bot: other clients would not know of it.');
  }
}
