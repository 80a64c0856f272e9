import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/**
 * The text of a file as an editor shows it: without a byte order mark, with `\n` line ends, and with plain
 * spaces for the look-alikes that come from web pages and input methods. Bytes are UTF-8 unless marked as UTF-16.
 */
export function decodeSource(source: string | Uint8Array): string {
  const text = typeof source === 'string' ? source : legacyHookDecode(source);
  return text
    .replace(/^\ufeff+/, '')
    .replace(/\r\n?/g, '\n')
    .replace(/\p{Zs}/gu, ' ');
}
