const FINAL_BINARY_FRAME = 0x82;

let lastPayload: Uint8Array | undefined;
let lastFrame = Buffer.alloc(0);

/**
 * A message as one unmasked WebSocket frame. `ws` would frame a bundle again for each member of a room and write
 * it in two parts, which is much of a relay's work. A room's sends come in a row, so remembering one is enough.
 */
export function frameOf(payload: Uint8Array): Buffer {
  if (payload === lastPayload) return lastFrame;
  const { length } = payload;
  const headerBytes = length < 126 ? 2 : length < 65_536 ? 4 : 10;
  const frame = Buffer.allocUnsafe(headerBytes + length);
  frame[0] = FINAL_BINARY_FRAME;
  frame[1] = headerBytes === 2 ? length : headerBytes === 4 ? 126 : 127;
  if (headerBytes === 4) frame.writeUInt16BE(length, 2);
  if (headerBytes === 10) frame.writeBigUInt64BE(BigInt(length), 2);
  frame.set(payload, headerBytes);
  lastPayload = payload;
  return (lastFrame = frame);
}
