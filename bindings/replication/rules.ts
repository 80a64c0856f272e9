// Writes the `rt_replication_desc` of a schema.
import {
  ENCODINGS,
  OWNERS,
  STATE_CONDITIONS,
  type FieldSchema,
  type RecordSchema,
  type Schema,
} from '../../schema/model.js';
import type { Core } from '../core.js';
import { descriptionBytes, DescriptionWriter } from '../description.js';
import type { Plane } from '../rollback/state.js';

/** The component and field that say who owns an entity. */
const OWNER_FIELD = 'Ownership.slot';

const RULE_BYTES = 12;
const DESC_BYTES = 20;
const EXTENTS = [undefined, 'list', 'string', 'option'];
/** `rt_reach`. */
const Reach = { Never: 0, WhenRouted: 1, WhenAboutEntities: 2, UnlessAboutHidden: 3 } as const;

/** Snapshots store these, so they never change. No name in a schema has a `$`. */
const ENGINE_NAMES: Partial<Record<Plane['role'], string>> = {
  prng: '$prng',
  heap: '$heap',
  versions: '$versions',
  strong: '$strong',
  retains: '$retains',
};
const STAMP_NAMES = ['$added', '$modified', '$removed'];

/** What a snapshot may call a plane: its present name, and then those from `renamedFrom`. */
export function planeNames({ records }: Core, { role, record, field }: Plane): string[] {
  if (role === 'presence' || role === 'length') return namesOf(records[record]);
  if (role !== 'field' && role !== 'stamps') return ENGINE_NAMES[role] ? [ENGINE_NAMES[role]] : [];
  const members = role === 'field' ? namesOf(records[record].fields[field]) : [STAMP_NAMES[field]];
  return namesOf(records[record]).flatMap((owner) => members.map((member) => `${owner}.${member}`));
}

export function namesOf({ name, renamedFrom = [] }: RecordSchema | FieldSchema): string[] {
  return [name, ...renamedFrom];
}

function ruleOf(core: Core, { role, record, field }: Plane): Pick<FieldSchema, 'replicate' | 'variable'> {
  if (role === 'field') return core.records[record].fields[field];
  if (role !== 'presence') return {};
  const { events, tagCondition } = core.schema.components[record];
  // Everyone hears a multicast event, but one for a single client must not show who has its component.
  const isPublic = events?.some(({ condition }) => condition === 'multicast');
  const condition = tagCondition ?? (isPublic ? 'always' : undefined);
  return { replicate: condition && { encoding: 'pod', condition } };
}

/** The `rt_reach` of each signal. `withheld` are places among the schema's signals. */
export function reachOfSignals({ components, signals }: Schema, withheld: readonly number[]): Uint8Array {
  const routed = new Set(components.flatMap(({ events = [] }) => events.map(({ signal }) => signal)));
  return Uint8Array.from(signals, ({ name, replicate }, place) => {
    if (replicate === false || withheld.includes(place)) return Reach.Never;
    if (routed.has(name)) return Reach.WhenRouted;
    return replicate ? Reach.UnlessAboutHidden : Reach.WhenAboutEntities;
  });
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

/** Gives the description's address, and that of its `rt_reach` for each signal. */
export function writeRules(core: Core, planes: readonly Plane[]): { desc: number; reach: number } {
  const { schema, view, bytes } = core;
  const names = planes.map((plane) => planeNames(core, plane).at(0));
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
    bytes[at + 10] = OWNERS.indexOf(replicate.owner ?? 'server');
  });

  const room = core.allocScratch(descriptionBytes({ ...schema, components: schema.signals }, 0));
  const signals = new DescriptionWriter(core.buffer, room).writeRecords(schema.signals);
  const reach = core.allocScratch(schema.signals.length + 1);
  const ownerPlane = names.findIndex(
    (name, index) => name === OWNER_FIELD && planes[index].record < schema.components.length,
  );
  const desc = core.allocScratch(DESC_BYTES);
  core.words.set([rules, signals, reach, schema.signals.length, Math.max(0, ownerPlane)], desc / 4);
  return { desc, reach };
}
