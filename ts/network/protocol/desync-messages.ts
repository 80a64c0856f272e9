/**
 * The conversation that turns a hash mismatch into a report. Each message is a `report` transfer, apart from a
 * client's request for the finished file, which is an empty `Extension` on the `desync` channel.
 */
import { ByteReader, ByteWriter, ProtocolError } from './bytes.js';
import { blob, bool, type Field, hex, list, oneOf, optional, prose, struct, uint } from './fields.js';
import type { Stretch } from './stretch-field.js';
import { stretchField } from './stretch-field.js';
import { pack, type Transfer, unpack } from './transfer.js';

/** How many verified ticks a client remembers. */
export const TRAIL_TICKS = 512;
export const MAX_TRACED_SYSTEMS = 1024;
/** The most that one client may contribute to a report. Its states are compressed within this. */
export const MAX_EVIDENCE_BYTES = 4 * 2 ** 20;
/** A report holds two clients' evidence, and its share of the log. */
export const MAX_REPORT_BYTES = 32 * 2 ** 20;

const MAX_LABEL_BYTES = 200;

/** Asks a client to set aside what it remembers, before a repair replaces it, and to list it. */
export interface TrailRequest {
  readonly type: 'TrailRequest';
}

export interface Trail {
  readonly type: 'Trail';
  readonly platform: string;
  readonly firstTick: number;
  /** Of each tick from `firstTick` on. */
  readonly hashes: readonly string[];
  /** The ticks whose whole state the client has, ascending. */
  readonly keptTicks: readonly number[];
}

export interface EvidenceRequest {
  readonly type: 'EvidenceRequest';
  /** The first differing tick. */
  readonly tick: number;
  /** A kept tick from which to run `tick` again. */
  readonly baseTick?: number;
  readonly sendBase: boolean;
  /** The first tick from `tick` on that both clients kept. */
  readonly resultTick?: number;
  /** The inputs after `baseTick`. */
  readonly log: Stretch;
}

/** States are in the form that a report stores. */
export interface Evidence {
  readonly type: 'Evidence';
  readonly rerun: readonly { readonly system: string; readonly hash: string }[];
  readonly reproduced: boolean;
  readonly base?: Uint8Array;
  readonly results: readonly Uint8Array[];
}

/** Tells every member that a report is ready. */
export interface ReportNotice {
  readonly type: 'ReportNotice';
  readonly tick: number;
}

/** The newest report, for a member that asked. Empty if there is none. */
export interface ReportFile {
  readonly type: 'ReportFile';
  readonly file: Uint8Array;
}

export type DesyncMessage = TrailRequest | Trail | EvidenceRequest | Evidence | ReportNotice | ReportFile;

const hash = hex(8);
const label = prose(MAX_LABEL_BYTES);
const state = blob(MAX_EVIDENCE_BYTES);

const bodies: { [M in DesyncMessage as M['type']]: Field<Omit<M, 'type'>> } = {
  TrailRequest: struct({}),
  Trail: struct({
    platform: label,
    firstTick: uint,
    hashes: list(hash, TRAIL_TICKS),
    keptTicks: list(uint, TRAIL_TICKS),
  }),
  EvidenceRequest: struct({
    tick: uint,
    baseTick: optional(uint),
    sendBase: bool,
    resultTick: optional(uint),
    log: stretchField,
  }),
  Evidence: struct({
    rerun: list(struct({ system: label, hash }), MAX_TRACED_SYSTEMS),
    reproduced: bool,
    base: optional(state),
    results: list(state, 2),
  }),
  ReportNotice: struct({ tick: uint }),
  ReportFile: struct({ file: blob(MAX_REPORT_BYTES) }),
};
const messageType = oneOf(Object.keys(bodies) as DesyncMessage['type'][]);

/** `mismatchTick`, the tick of the hash verdict, tells one conversation from another. */
export function packDesyncMessage(mismatchTick: number, message: DesyncMessage): Transfer {
  const writer = new ByteWriter();
  messageType.write(writer, message.type);
  (bodies[message.type] as Field<object>).write(writer, message);
  // Their states are compressed already, and a second pass would hold up the relay for nothing.
  const holdsStates = message.type === 'Evidence' || message.type === 'ReportFile';
  return pack('report', mismatchTick, writer.finish(), holdsStates ? 0 : 1);
}

export function unpackDesyncMessage(transfer: Transfer, inflate = unpack): DesyncMessage {
  const reader = new ByteReader(inflate(transfer));
  const type = messageType.read(reader);
  const message = { ...bodies[type].read(reader), type } as DesyncMessage;
  if (reader.remaining > 0) throw new ProtocolError(`${reader.remaining} stray bytes follow ${type}`);
  return message;
}
