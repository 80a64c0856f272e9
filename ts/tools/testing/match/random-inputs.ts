import { RT_FIX16_ONE } from '../../../../bindings/limits.js';
import { type Member, membersOf } from '../../../../schema/members.js';
import { type FieldSchema, type InputSchema, isHiddenLength, type Schema } from '../../../../schema/model.js';
import { checkText } from '../../../simulation/world/text.js';
import type { SeededRandom } from '../network/seeded-random.js';

const HELD_CHANGES_PER_SECOND = 4;
const TAPS_PER_SECOND = 1;
/** Of each length in UTF-8, and some that mean something in markup. */
const CHARACTERS = [...'aZ 0<&"é語🙂'];

/** Rolls one tick of a player who presses everything, with values from all over each field's range. */
export function rollInputs(
  schema: Schema,
  fps: number,
  random: SeededRandom,
  add: (input: InputSchema, data: Record<string, unknown>) => void,
): void {
  for (const input of schema.inputs) {
    const perSecond = input.held ? HELD_CHANGES_PER_SECOND : TAPS_PER_SECOND;
    if (input.from === 'server' || !random.chance(perSecond / fps)) continue;
    add(input, rollValues(input, random));
  }
}

export function rollValues({ fields }: InputSchema, random: SeededRandom): Record<string, unknown> {
  const rollStruct = (members: readonly Member[]): Record<string, unknown> =>
    Object.fromEntries(members.map((member) => [member.name, rollMember(member)]));
  const rollMember = ({ first, length, variable, members }: Member): unknown => {
    if (variable?.text) return rollText(length ?? 0, random);
    if (length === undefined) return members ? rollStruct(members) : roll(fields[first], random);
    return Array.from({ length: variable?.exact ? rollLength(length, random) : length }, () =>
      members ? rollStruct(members) : Number(roll(fields[first], random)),
    );
  };
  return rollStruct(membersOf(fields).filter(({ first }) => !isHiddenLength(fields, first)));
}

function rollLength(most: number, random: SeededRandom): number {
  return random.chance(0.2) ? most : random.integer(0, most);
}

function rollText(maxBytes: number, random: SeededRandom): string {
  let text = '';
  for (let left = rollLength(maxBytes, random); left > 0;) {
    const character = random.pick(CHARACTERS);
    left -= checkText(character, Infinity, 'A character');
    if (left >= 0) text += character;
  }
  return text;
}

function roll(field: FieldSchema, random: SeededRandom): number | boolean {
  if (field.type === 'bool') return random.chance(0.5);
  if (field.type === 'entity') return -1;
  const [lowest, highest] = usualRange(field.type);
  const min = field.min ?? Math.min(lowest, field.max ?? lowest);
  const max = field.max ?? Math.max(highest, min);
  if (random.chance(0.2)) return random.pick([min, max]);
  return field.type.startsWith('float') ? random.between(min, max) : random.integer(min, max);
}

function usualRange(type: FieldSchema['type']): [number, number] {
  if (type === 'fix16') return [-100 * RT_FIX16_ONE, 100 * RT_FIX16_ONE];
  if (type.startsWith('float')) return [-100, 100];
  const values = 2 ** Number(type.replace(/\D/g, ''));
  return type.startsWith('u') ? [0, values - 1] : [-values / 2, values / 2 - 1];
}
