// Writes the structs of `retick/description.h`.
import { identityMask } from '../schema/identity-mask.js';
import {
  recordBytes,
  type ComponentSchema,
  type FieldSchema,
  type InputSchema,
  type RecordSchema,
  type Schema,
  type SignalSchema,
} from '../schema/model.js';
import { SCALAR_TYPES } from './columns.js';

/** What a world needs to know besides its schema. */
export interface WorldSettings {
  readonly seed: Uint8Array;
  readonly shards: readonly number[];
  readonly maxPlayers: number;
  readonly predictionWindow: number;
  readonly inputCapacity: number;
  readonly signalBytesPerTick: number;
  readonly stateBytes: number;
  readonly scratchBytes: number;
}

const WORLD_BYTES = 88;
const SIGNAL_BYTES = 8;
export const RECORD_DESC_BYTES = 12;
const FIELD_BYTES = 32;
const [TRACKED, HELD] = [1, 2];

/** The records that hold state, each at its number in the core. */
export function stateRecords(schema: Schema): readonly RecordSchema[] {
  return [...schema.components, ...schema.singletons, ...schema.playerResources];
}

function recordsBytes(records: readonly RecordSchema[]): number {
  const fields = records.flatMap((record) => record.fields);
  const defaults = fields.reduce(
    (count, field) => count + (field.default === undefined ? 0 : (field.length ?? 1)),
    0,
  );
  const padding = 8;
  return records.length * RECORD_DESC_BYTES + padding + fields.length * FIELD_BYTES + defaults * 8;
}

function signalsBytes(signals: readonly SignalSchema[]): number {
  const padding = 8;
  return signals.reduce((bytes, signal) => bytes + SIGNAL_BYTES + recordBytes(signal) + padding, 0);
}

/** Enough room for `writeWorld`, and so for `writeRecords` of the inputs. */
export function descriptionBytes(schema: Schema, shardCount: number): number {
  const bytes =
    WORLD_BYTES +
    recordsBytes(stateRecords(schema)) +
    recordsBytes(schema.inputs) +
    signalsBytes(schema.signals) +
    shardCount * 4;
  return Math.ceil(bytes / 64) * 64;
}

export class DescriptionWriter {
  private readonly view: DataView;

  constructor(
    private readonly buffer: ArrayBuffer,
    private next: number,
  ) {
    this.view = new DataView(buffer);
  }

  writeWorld(schema: Schema, settings: WorldSettings): number {
    const address = this.reserve(WORLD_BYTES);
    this.view.setBigUint64(address, BigInt(`0x${schema.hash}`), true);
    new Uint8Array(this.buffer, address + 8, 16).set(settings.seed);
    this.writeWords(address + 24, [
      this.writeRecords(stateRecords(schema)),
      schema.components.length,
      schema.singletons.length,
      schema.playerResources.length,
      this.writeRecords(schema.inputs),
      schema.inputs.length,
      this.writeWords(this.reserve(settings.shards.length * 4), settings.shards),
      settings.shards.length,
      settings.maxPlayers,
      settings.predictionWindow,
      settings.inputCapacity,
      settings.signalBytesPerTick,
      settings.stateBytes,
      settings.scratchBytes,
      this.writeSignals(schema.signals),
      schema.signals.length,
    ]);
    return address;
  }

  writeRecords(records: readonly (ComponentSchema & Partial<InputSchema>)[]): number {
    const address = this.reserve(records.length * RECORD_DESC_BYTES);
    records.forEach((record, index) => {
      const fields = this.reserve(record.fields.length * FIELD_BYTES);
      record.fields.forEach((field, place) => this.writeField(fields + place * FIELD_BYTES, field));
      const flags = (record.tracked ? TRACKED : 0) | (record.held ? HELD : 0);
      this.writeWords(address + index * RECORD_DESC_BYTES, [fields, record.fields.length, flags]);
    });
    return address;
  }

  private writeSignals(signals: readonly SignalSchema[]): number {
    const words = signals.flatMap((signal) => [this.writeMask(identityMask(signal)), recordBytes(signal)]);
    return this.writeWords(this.reserve(signals.length * SIGNAL_BYTES), words);
  }

  private writeMask(mask: readonly number[] | undefined): number {
    if (!mask) return 0;
    const address = this.reserve(mask.length);
    new Uint8Array(this.buffer, address).set(mask);
    return address;
  }

  private writeField(address: number, field: FieldSchema): void {
    this.view.setFloat64(address, field.min ?? -Infinity, true);
    this.view.setFloat64(address + 8, field.max ?? Infinity, true);
    const bounded = Number(field.min !== undefined || field.max !== undefined);
    this.writeWords(address + 16, [
      bounded,
      SCALAR_TYPES.indexOf(field.type),
      field.length ?? 1,
      this.writeDefaults(field),
    ]);
  }

  private writeDefaults({ default: values, length = 1 }: FieldSchema): number {
    if (values === undefined) return 0;
    const defaults = new Float64Array(this.buffer, this.reserve(length * 8), length);
    if (typeof values === 'number') defaults.fill(values);
    else defaults.set(values);
    return defaults.byteOffset;
  }

  private writeWords(address: number, words: readonly number[]): number {
    new Uint32Array(this.buffer, address, words.length).set(words);
    return address;
  }

  private reserve(bytes: number): number {
    const address = this.next;
    this.next += Math.ceil(bytes / 8) * 8;
    return address;
  }
}
