import { ByteReader, ByteWriter, MAX_UINT32, ProtocolError } from './bytes.js';
import { MAC_BYTES, MAX_PAYLOAD_BYTES } from './constants.js';
import { blob, type Field, fixedBytes, struct, uint } from './fields.js';
import type { LogEntry } from '../../simulation/inputs/log-entry.js';

/** Lets another relay trust a client's copy of the sealed log. Only relays that share a directory send it. */
export interface LogProof {
  readonly epoch: number;
  /** The directory has the log up to here. The client keeps later entries, for a `TailRequest`. */
  readonly storedTick: number;
  /** Covers the whole log up to the `sealedTick` that it comes with. */
  readonly mac: Uint8Array;
}

/** Some of a log. Add the entries, then seal. */
export interface Stretch {
  readonly sealedTick: number;
  readonly entries: readonly LogEntry[];
  readonly proof?: LogProof;
}

const MAX_TYPE = 0xffff;
const payload = blob(MAX_PAYLOAD_BYTES);
const proof = struct<LogProof>({ epoch: uint, storedTick: uint, mac: fixedBytes(MAC_BYTES) });

/** Ticks are written relative to `baseTick`, which makes most of them one byte. */
export function writeEntry(writer: ByteWriter, entry: LogEntry, baseTick: number): void {
  writer.signedVarint(entry.tick - baseTick);
  writer.byte(entry.slot);
  writer.varint(entry.type);
  writer.varint(entry.seq);
  payload.write(writer, entry.payload);
}

function readEntry(reader: ByteReader, baseTick: number): LogEntry {
  const tick = baseTick + reader.signedVarint();
  const slot = reader.byte();
  const type = reader.varint();
  if (tick < 1 || tick > MAX_UINT32) throw new ProtocolError(`An entry is for tick ${tick}`);
  if (type > MAX_TYPE) throw new ProtocolError(`An entry has type ${type}`);
  return { tick, slot, type, seq: reader.varint(), payload: payload.read(reader) };
}

/** It is sent every tick, so the proof's presence shares a byte with the count of entries. */
export const stretchField: Field<Stretch> = {
  write(writer, stretch) {
    writer.varint(stretch.sealedTick);
    writer.varint(stretch.entries.length * 2 + (stretch.proof ? 1 : 0));
    for (const entry of stretch.entries) writeEntry(writer, entry, stretch.sealedTick);
    if (stretch.proof) proof.write(writer, stretch.proof);
  },
  read(reader) {
    const sealedTick = reader.varint();
    const header = reader.varint();
    const entries: LogEntry[] = [];
    while (entries.length < header >>> 1) entries.push(readEntry(reader, sealedTick));
    return header & 1 ? { sealedTick, entries, proof: proof.read(reader) } : { sealedTick, entries };
  },
};

const scratch = new ByteWriter();

export function encodeStretch(stretch: Stretch): Uint8Array {
  scratch.reset();
  stretchField.write(scratch, stretch);
  return scratch.finish();
}

export function decodeStretch(bytes: Uint8Array): Stretch {
  const reader = new ByteReader(bytes);
  const stretch = stretchField.read(reader);
  if (reader.remaining > 0) throw new ProtocolError(`${reader.remaining} stray bytes follow a log`);
  return stretch;
}
