// Writes the `rt_replication_desc` of a schema.
import { ENCODINGS, OWNERS, STATE_CONDITIONS, type FieldSchema } from '../../schema/model.js';
import type { Core } from '../core.js';
import { descriptionBytes, DescriptionWriter } from '../description.js';
import type { Plane } from '../rollback/state.js';

/** The component and field that say who owns an entity. */
const OWNER_FIELD = 'Ownership.slot';

const RULE_BYTES = 12;
const DESC_BYTES = 20;
const EXTENTS = [undefined, 'list', 'string', 'option'];

/** Snapshots store these, so they never change. No name in a schema has a `$`. */
const ENGINE_NAMES: Partial<Record<Plane['role'], string>> = {
  prng: '$prng',
  heap: '$heap',
  versions: '$versions',
  strong: '$strong',
  retains: '$retains',
};
const STAMP_NAMES = ['$added', '$modified', '$removed'];

export function planeName({ records }: Core, { role, record, field }: Plane): string | undefined {
  if (role === 'presence') return records[record].name;
  if (role === 'stamps') return `${records[record].name}.${STAMP_NAMES[field]}`;
  if (role === 'field') return `${records[record].name}.${records[record].fields[field].name}`;
  return ENGINE_NAMES[role];
}

function ruleOf(core: Core, { role, record, field }: Plane): Pick<FieldSchema, 'replicate' | 'variable'> {
  if (role === 'field') return core.records[record].fields[field];
  if (role !== 'presence') return {};
  const { events, tagCondition: condition = events && 'always' } = core.schema.components[record];
  return { replicate: condition && { encoding: 'pod', condition } };
}

function storeText(core: Core, texts: readonly (string | undefined)[]): number[] {
  let next = core.allocScratch(texts.reduce((bytes, text = '') => bytes + text.length + 1, 0));
  return texts.map((text) => {
    if (text === undefined) return 0;
    core.bytes.set(new TextEncoder().encode(text), next);
    next += text.length + 1;
    return next - text.length - 1;
  });
}

/** Gives the description's address, and that of its flag for each signal. */
export function writeRules(core: Core, planes: readonly Plane[]): { desc: number; broadcast: number } {
  const { schema, view, bytes } = core;
  const names = planes.map((plane) => planeName(core, plane));
  const rules = core.allocScratch(planes.length * RULE_BYTES);
  storeText(core, names).forEach((name, index) => {
    const { replicate, variable } = ruleOf(core, planes[index]);
    const at = rules + index * RULE_BYTES;
    view.setUint32(at, name, true);
    bytes[at + 11] = EXTENTS.indexOf(variable?.kind);
    if (!replicate) return;
    view.setUint32(at + 4, replicate.maxBytes ?? 0, true);
    bytes[at + 8] = ENCODINGS.indexOf(replicate.encoding) + 1;
    bytes[at + 9] = STATE_CONDITIONS.indexOf(replicate.condition);
    bytes[at + 10] = replicate.owner ? OWNERS.indexOf(replicate.owner) + 1 : 0;
  });

  const room = core.allocScratch(descriptionBytes({ ...schema, components: schema.signals }, 0));
  const signals = new DescriptionWriter(core.buffer, room).writeRecords(schema.signals);
  const broadcast = core.allocScratch(schema.signals.length + 1);
  const ownerPlane = names.findIndex(
    (name, index) => name === OWNER_FIELD && planes[index].record < schema.components.length,
  );
  const desc = core.allocScratch(DESC_BYTES);
  core.words.set([rules, signals, broadcast, schema.signals.length, Math.max(0, ownerPlane)], desc / 4);
  return { desc, broadcast };
}
