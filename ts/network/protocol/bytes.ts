/** Bytes from a peer that do not follow the protocol. The only error that decoding throws. */
export class ProtocolError extends Error {
  override readonly name: string = 'ProtocolError';
}

export const MAX_UINT32 = 0xffffffff;

const float = new DataView(new ArrayBuffer(8));
const floatBytes = new Uint8Array(float.buffer);

export class ByteWriter {
  private buffer = new Uint8Array(256);
  private length = 0;

  reset(): void {
    this.length = 0;
  }

  byte(value: number): void {
    if (this.length === this.buffer.length) this.grow(1);
    this.buffer[this.length++] = value;
  }

  /** LEB128: seven bits a byte, lowest first. */
  varint(value: number): void {
    if (value >>> 0 !== value) throw new RangeError(`${value} is not an unsigned 32-bit integer`);
    for (; value > 0x7f; value >>>= 7) this.byte(value | 0x80);
    this.byte(value);
  }

  /** Zigzag, so that small numbers of either sign take one byte. */
  signedVarint(value: number): void {
    if ((value | 0) !== value) throw new RangeError(`${value} is not a signed 32-bit integer`);
    this.varint(((value << 1) ^ (value >> 31)) >>> 0);
  }

  float64(value: number): void {
    float.setFloat64(0, value, true);
    this.bytes(floatBytes);
  }

  bytes(bytes: Uint8Array): void {
    if (this.length + bytes.length > this.buffer.length) this.grow(bytes.length);
    this.buffer.set(bytes, this.length);
    this.length += bytes.length;
  }

  /** A copy of what was written. */
  finish(): Uint8Array {
    return this.buffer.slice(0, this.length);
  }

  private grow(extraBytes: number): void {
    const grown = new Uint8Array(Math.max(this.buffer.length * 2, this.length + extraBytes));
    grown.set(this.buffer);
    this.buffer = grown;
  }
}

export class ByteReader {
  private offset = 0;

  constructor(private readonly source: Uint8Array) {}

  get remaining(): number {
    return this.source.length - this.offset;
  }

  byte(): number {
    if (this.remaining < 1) throw new ProtocolError('The message is cut short');
    return this.source[this.offset++];
  }

  varint(): number {
    let value = 0;
    for (let scale = 1; scale <= 2 ** 28; scale *= 128) {
      const byte = this.byte();
      value += (byte & 0x7f) * scale;
      if (byte >= 0x80) continue;
      if (byte === 0 && scale > 1) throw new ProtocolError('A number is padded');
      if (value <= MAX_UINT32) return value;
    }
    throw new ProtocolError('A number does not fit 32 bits');
  }

  signedVarint(): number {
    const zigzag = this.varint();
    return (zigzag >>> 1) ^ -(zigzag & 1);
  }

  float64(): number {
    for (let i = 0; i < 8; i++) floatBytes[i] = this.byte();
    return float.getFloat64(0, true);
  }

  /** A copy, so that keeping a small field does not keep a socket's whole read buffer alive. */
  bytes(count: number): Uint8Array {
    if (this.remaining < count) throw new ProtocolError('The message is cut short');
    const copy = new Uint8Array(count);
    if (count > 32) copy.set(this.source.subarray(this.offset, this.offset + count));
    else for (let i = 0; i < count; i++) copy[i] = this.source[this.offset + i];
    this.offset += count;
    return copy;
  }

  view(count: number): Uint8Array {
    if (this.remaining < count) throw new ProtocolError('The message is cut short');
    return this.source.subarray(this.offset, (this.offset += count));
  }
}

export function toHex(bytes: Uint8Array): string {
  let hex = '';
  for (const byte of bytes) hex += (byte < 16 ? '0' : '') + byte.toString(16);
  return hex;
}

export function fromHex(hex: string): Uint8Array {
  if (!/^(?:[0-9a-f]{2})*$/.test(hex)) throw new RangeError('Expected pairs of lower-case hex digits');
  const bytes = new Uint8Array(hex.length / 2);
  for (let i = 0; i < bytes.length; i++) bytes[i] = parseInt(hex.slice(i * 2, i * 2 + 2), 16);
  return bytes;
}
