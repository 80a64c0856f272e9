import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, concatBytes, hexToBytes } from '@noble/hashes/utils.js';
import { strFromU8, strToU8 } from 'fflate';
import { badFile, Damage } from './file-errors.js';

/** One of the stored formats that are a run of checksummed records. */
export interface FileFormat {
  /** Four ASCII letters. */
  readonly magic: string;
  readonly version: number;
  /** What an error message calls such a file. */
  readonly noun: string;
}

export interface FileRecord {
  readonly kind: number;
  readonly body: Uint8Array;
}

export interface FileSummary {
  readonly schemaHash: string;
  /** Where the last whole record ends. Short of the file's size if its writer was stopped in mid-write. */
  readonly wholeBytes: number;
}

const PREAMBLE_BYTES = 14;
/** The length is stored twice, once inverted, so that an altered one is not taken for a file cut short. */
const LENGTH_BYTES = 8;
const CHECKSUM_BYTES = 4;

export function bytesOf(file: Uint8Array | ArrayBuffer): Uint8Array {
  if (file instanceof ArrayBuffer) return new Uint8Array(file);
  if (ArrayBuffer.isView(file)) return new Uint8Array(file.buffer, file.byteOffset, file.byteLength);
  throw badFile(`Expected a file's bytes as a Uint8Array or an ArrayBuffer, not ${typeof file}.`);
}

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

export function uint32Bytes(...values: number[]): Uint8Array {
  const bytes = new Uint8Array(values.length * 4);
  const view = viewOf(bytes);
  values.forEach((value, index) => view.setUint32(index * 4, value, true));
  return bytes;
}

export function uint32At(body: Uint8Array, offset: number): number {
  if (offset + 4 > body.length) throw new Damage('a record is too short');
  return viewOf(body).getUint32(offset, true);
}

export function encodePreamble(format: FileFormat, schemaHash: string): Uint8Array {
  const version = Uint8Array.of(format.version & 0xff, format.version >> 8);
  return concatBytes(strToU8(format.magic), version, hexToBytes(schemaHash));
}

export function encodeRecord(kind: number, ...parts: Uint8Array[]): Uint8Array {
  const content = concatBytes(Uint8Array.of(kind), ...parts);
  return concatBytes(uint32Bytes(content.length, ~content.length), content, checksumOf(content));
}

/**
 * Calls `visit` with each whole record. A `Damage` that it throws is reported with the record's place,
 * like one found here.
 */
export function readRecords(
  format: FileFormat,
  file: Uint8Array,
  visit: (record: FileRecord) => void,
): FileSummary {
  const schemaHash = readPreamble(format, file);
  let offset = PREAMBLE_BYTES;
  try {
    for (let content = contentAt(file, offset); content; content = contentAt(file, offset)) {
      visit({ kind: content[0], body: content.subarray(1) });
      offset += LENGTH_BYTES + content.length + CHECKSUM_BYTES;
    }
  } catch (error) {
    if (!(error instanceof Damage)) throw error;
    throw badFile(`The ${format.noun} is damaged in the record at byte ${offset}: ${error.message}.`);
  }
  return { schemaHash, wholeBytes: offset };
}

function readPreamble(format: FileFormat, file: Uint8Array): string {
  if (strFromU8(file.subarray(0, 4), true) !== format.magic) {
    throw badFile(`This is not a Retick ${format.noun}: it does not start with "${format.magic}".`);
  }
  if (file.length < PREAMBLE_BYTES) throw badFile(`The ${format.noun} ends inside its header.`);
  const version = viewOf(file).getUint16(4, true);
  if (version !== format.version) {
    throw badFile(
      `The ${format.noun} has format version ${version}, and this Retick reads version ${format.version}.`,
    );
  }
  return bytesToHex(file.subarray(6, PREAMBLE_BYTES));
}

/** The kind and body of the record at `offset`, or nothing if the file ends first. */
function contentAt(file: Uint8Array, offset: number): Uint8Array | undefined {
  if (offset + LENGTH_BYTES > file.length) return undefined;
  const length = uint32At(file, offset);
  if (length === 0 || uint32At(file, offset + 4) !== ~length >>> 0) {
    // After a power cut, a file system may leave zeros in place of the last writes.
    if (file.subarray(offset).every((byte) => byte === 0)) return undefined;
    throw new Damage('its length is wrong');
  }
  const end = offset + LENGTH_BYTES + length;
  if (end + CHECKSUM_BYTES > file.length) return undefined;
  const content = file.subarray(offset + LENGTH_BYTES, end);
  if (uint32At(file, end) !== uint32At(checksumOf(content), 0)) throw new Damage('its checksum is wrong');
  return content;
}

function checksumOf(content: Uint8Array): Uint8Array {
  return sha256(content).subarray(0, CHECKSUM_BYTES);
}
