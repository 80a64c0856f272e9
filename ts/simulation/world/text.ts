// UTF-8 by our own rules, which allocate nothing to write and give the same result in every engine.
import { RetickError } from '../../../bindings/errors.js';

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
