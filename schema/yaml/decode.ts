/**
 * The text of a file as an editor shows it: decoded, without a byte order mark, with `\n` line ends, and with
 * plain spaces for the look-alikes that come from web pages and input methods.
 */
export function decodeSource(source: string | Uint8Array): string {
  const text = typeof source === 'string' ? source : decodeBytes(source);
  return text
    .replace(/^\ufeff+/, '')
    .replace(/\r\n?/g, '\n')
    .replace(/\p{Zs}/gu, ' ');
}

/** YAML starts with a byte order mark or an ASCII character, so the first bytes give the encoding away. */
function decodeBytes(bytes: Uint8Array): string {
  const [first, second, third, fourth] = bytes;
  if (first === 0 && second === 0) return decodeUtf32(bytes, false);
  if (third === 0 && fourth === 0) return decodeUtf32(bytes, true);
  if (first === 0 || (first === 0xfe && second === 0xff)) return new TextDecoder('utf-16be').decode(bytes);
  if (second === 0 || (first === 0xff && second === 0xfe)) return new TextDecoder('utf-16le').decode(bytes);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    // Names are ASCII, so a wrong guess at a legacy code page can only garble comments and the project's name.
    return new TextDecoder('windows-1252').decode(bytes);
  }
}

function decodeUtf32(bytes: Uint8Array, littleEndian: boolean): string {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  let text = '';
  for (let at = 0; at + 4 <= bytes.length; at += 4) {
    const codePoint = view.getUint32(at, littleEndian);
    text += codePoint <= 0x10ffff ? String.fromCodePoint(codePoint) : '\ufffd';
  }
  return text;
}
