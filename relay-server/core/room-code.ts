/**
 * A code that the relay makes is a fixed mark, ten random characters and a check character: `K7XW4-M0RTA-9HE2C`.
 * The mark tells it from a name that a game chose, even through a slip, and the check tells a slip from the code.
 */
import { toHex } from '../../ts/network/protocol/index.js';
import type { RoomEnvironment } from '../room/environment.js';

const MARK = 'K7XW';
const RANDOM_LENGTH = 10;
const BODY_LENGTH = RANDOM_LENGTH + 1;
/** No two look alike. Their number is prime, so the check notices any one wrong character and any swap. */
const ALPHABET = '0123456789ACDEFGHJKMNPQRTVWXY';

/** Latin, Cyrillic and Greek capitals, each followed by the character that it is taken for. */
const LOOK_ALIKES = new Map(
  ['O0 I1 L1 Z2 S5 B8 UV', 'АA В8 СC ЕE НH КK МM О0 РP ТT ХX УY', 'ΑA Β8 ΕE Ζ2 ΗH Ι1 ΚK ΜM ΝN Ο0 ΡP ΤT ΧX ΥY']
    .flatMap((script) => script.split(' '))
    .map((pair) => [pair[0], pair[1]]),
);

const MARKS_WITH_A_SLIP = Array.from(MARK).flatMap((character, i) => {
  const [before, after] = [MARK.slice(0, i), MARK.slice(i + 1)];
  const swap = before + after.charAt(0) + character + after.slice(1);
  return [`${before}.?${after}`, `${before}.${character}${after}`, swap];
});
const ATTEMPT_AT_A_CODE = new RegExp(
  `^(?:${MARK}.{0,${BODY_LENGTH + 2}}|(?:${MARKS_WITH_A_SLIP.join('|')}).{${BODY_LENGTH}})$`,
  'u',
);
const CODE = new RegExp(`^${MARK}[${ALPHABET}]{${BODY_LENGTH}}$`);

export function randomRoomCode(env: RoomEnvironment): string {
  const digits = BigInt(`0x${toHex(env.randomBytes(16))}`).toString(ALPHABET.length);
  const random = Array.from(
    digits.padStart(RANDOM_LENGTH, '0').slice(-RANDOM_LENGTH),
    (digit) => ALPHABET[parseInt(digit, ALPHABET.length)],
  ).join('');
  return grouped(MARK + random + checkOf(random));
}

/** A code of the relay's as the relay wrote it, however it was typed. Any other text is left as it is. */
export function canonicalRoomCode(typed: string): string {
  const bare = fold(typed);
  return isCode(bare) ? grouped(bare) : typed;
}

export function isMistypedRoomCode(typed: string): boolean {
  const bare = fold(typed);
  return ATTEMPT_AT_A_CODE.test(bare) && !isCode(bare);
}

function fold(typed: string): string {
  const characters =
    typed
      .normalize('NFKC')
      .toUpperCase()
      .match(/[\p{Lu}\p{Lo}\p{N}]/gu) ?? [];
  return characters.map((character) => LOOK_ALIKES.get(character) ?? character).join('');
}

function isCode(bare: string): boolean {
  return CODE.test(bare) && bare.endsWith(checkOf(bare.slice(MARK.length, -1)));
}

function checkOf(random: string): string {
  const sum = Array.from(random).reduce(
    (total, character, i) => total + (i + 1) * ALPHABET.indexOf(character),
    0,
  );
  return ALPHABET[sum % ALPHABET.length];
}

function grouped(bare: string): string {
  return bare.replace(/.{5}(?!$)/g, '$&-');
}
