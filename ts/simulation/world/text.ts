// UTF-8 by our own rules, which allocate nothing to write and give the same result in every engine.
import { RetickError } from '../../../bindings/errors.js';

const QUESTION_MARK = 0x3f;
/** The marks of a character's first byte, by its length. */
const LEADS = [0, 0, 0xc0, 0xe0, 0xf0];

const isSurrogate = (code: number): boolean => code >= 0xd800 && code <= 0xdfff;
const bytesFor = (code: number): number => (code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x1_0000 ? 3 : 4);

/** The bytes that `text` takes. It is refused if they are over `maxBytes`, so that nothing is ever cut. */
export function checkText(text: unknown, maxBytes: number, label: string): number {
  if (typeof text !== 'string')
    throw new RetickError('BadValue', `${label} takes a string, not ${typeof text}.`);
  let bytes = 0;
  for (let i = 0; i < text.length; i++) {
    const code = text.codePointAt(i) as number;
    if (isSurrogate(code))
      throw new RetickError('BadValue', `${label} has half of a character at index ${i}. Was it cut there?`);
    if (code > 0xffff) i++;
    bytes += bytesFor(code);
  }
  if (bytes <= maxBytes) return bytes;
  throw new RetickError('BadValue', `${label} takes at most ${maxBytes} bytes of UTF-8, not ${bytes}.`);
}

function byteOf(code: number, length: number, index: number): number {
  const bits = code >> (6 * (length - 1 - index));
  return index === 0 ? LEADS[length] | bits : 0x80 | (bits & 0x3f);
}

/** Fills a field with `text` and then zeros, and gives the bytes in use. Text that is refused changes nothing. */
export function writeText(
  view: DataView,
  start: number,
  maxBytes: number,
  text: unknown,
  label: string,
): number {
  const bytes = checkText(text, maxBytes, label);
  let at = start;
  for (let i = 0; at < start + bytes; i++) {
    const code = (text as string).codePointAt(i) as number;
    const length = bytesFor(code);
    if (length === 4) i++;
    for (let index = 0; index < length; index++) view.setUint8(at++, byteOf(code, length, index));
  }
  while (at < start + maxBytes) view.setUint8(at++, 0);
  return bytes;
}

/** A byte that begins no valid character reads as "?". Unlike U+FFFD, that still fits when it is written back. */
function characterAt(view: DataView, at: number, end: number): number {
  const lead = view.getUint8(at);
  if (lead < 0x80) return lead;
  const length = Math.clz32(~(lead << 24));
  if (length < 2 || length > 4 || at + length > end) return QUESTION_MARK;
  let code = lead - LEADS[length];
  for (let index = 1; index < length; index++) {
    const byte = view.getUint8(at + index);
    if (byte >> 6 !== 2) return QUESTION_MARK;
    code = (code << 6) | (byte & 0x3f);
  }
  return bytesFor(code) === length && !isSurrogate(code) && code <= 0x10_ffff ? code : QUESTION_MARK;
}

/** Gives `last` itself if the bytes still say that, so that reading unchanged text allocates nothing. */
export function readText(view: DataView, start: number, bytes: number, last: string): string {
  const end = start + bytes;
  let at = start;
  let same = 0;
  while (at < end && same < last.length) {
    const code = characterAt(view, at, end);
    if (code !== last.codePointAt(same)) break;
    at += bytesFor(code);
    same += code > 0xffff ? 2 : 1;
  }
  if (at === end && same === last.length) return last;
  let text = last.slice(0, same);
  while (at < end) {
    const code = characterAt(view, at, end);
    text += String.fromCodePoint(code);
    at += bytesFor(code);
  }
  return text;
}

/** A `text` field of a player resource, by slot. */
export class TextColumn {
  private readonly view: DataView;
  private readonly lastRead: string[] = [];

  /** @internal */
  constructor(
    bytes: Uint8Array,
    private readonly lengths: Uint16Array,
    private readonly maxBytes: number,
    private readonly label: string,
  ) {
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  get(row: number): string {
    const start = this.startOf(row);
    const bytes = Math.min(this.lengths[row], this.maxBytes);
    return (this.lastRead[row] = readText(this.view, start, bytes, this.lastRead[row] ?? ''));
  }

  set(row: number, text: string): void {
    this.lengths[row] = writeText(this.view, this.startOf(row), this.maxBytes, text, this.label);
  }

  private startOf(row: number): number {
    if (row >>> 0 === row && row < this.lengths.length) return row * this.maxBytes;
    throw new RetickError('BadValue', `${this.label} has no slot ${row}.`);
  }
}
