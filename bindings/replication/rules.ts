// Writes the `rt_replication_desc` of a schema.
import { enumMembers, type FieldSchema, namesOf, type Schema } from '../../schema/model.js';
import {
  rt_authority,
  rt_change,
  rt_condition,
  rt_encoding,
  rt_extent_kind,
  rt_plane_rule,
  rt_reach,
  rt_replication_desc,
} from '../../wasm/abi.generated.js';
import type { Core } from '../core.js';
import { descriptionBytes, DescriptionWriter } from '../description.js';
import { setWords } from '../memory.js';
import type { Plane } from '../rollback/state.js';

/** The component and field that say who owns an entity. */
export const OWNER_FIELD = 'Ownership.slot';
export const SHAPE_IDS = 'RigidBody.shapes';
export const SHAPE_WORDS = 'PhysicsShapes.word';

const AUTHORITIES = {
  server: rt_authority.serverWrites,
  client: rt_authority.clientWrites,
  shared: rt_authority.anyoneWrites,
};

/** Snapshots store these, so they never change. No name in a schema has a `$`. */
const ENGINE_NAMES: Partial<Record<Plane['role'], string>> = {
  prng: '$prng',
  heap: '$heap',
  versions: '$versions',
  strong: '$strong',
  retains: '$retains',
};
const STAMP_NAMES: Record<number, string> = {
  [rt_change.added]: '$added',
  [rt_change.modified]: '$modified',
  [rt_change.removed]: '$removed',
};

/** What a snapshot may call a plane: its present name, and then those from `renamedFrom`. */
export function planeNames({ records }: Core, { role, record, field }: Plane): string[] {
  if (role === 'presence' || role === 'length') return namesOf(records[record]);
  if (role !== 'field' && role !== 'stamps') return ENGINE_NAMES[role] ? [ENGINE_NAMES[role]] : [];
  const members = role === 'field' ? namesOf(records[record].fields[field]) : [STAMP_NAMES[field]];
  return namesOf(records[record]).flatMap((owner) => members.map((member) => `${owner}.${member}`));
}

/** The members of a plane's enum; none if it holds plain numbers. */
export function planeMembers({ schema, records }: Core, { role, record, field }: Plane): readonly string[] {
  return role === 'field' ? enumMembers(schema, records[record].fields[field]) : [];
}

/** What follows an enum field's name in a snapshot: how many members it had, and the FNV-1a of their names. */
export function enumMark(members: readonly string[]): string {
  if (members.length === 0) return '';
  let hash = 0x811c_9dc5;
  for (const letter of members.join()) hash = Math.imul(hash ^ letter.charCodeAt(0), 0x0100_0193);
  return `:${members.length}:${(hash >>> 0).toString(16).padStart(8, '0')}`;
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
    if (replicate === false || withheld.includes(place)) return rt_reach.never;
    if (routed.has(name)) return rt_reach.whenRouted;
    return replicate ? rt_reach.unlessAboutHidden : rt_reach.whenAboutEntities;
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
  const rules = core.allocScratch(planes.length * rt_plane_rule.sizeof);
  const marked = names.map((name, index) => name && name + enumMark(planeMembers(core, planes[index])));
  storeText(core, marked).forEach((name, index) => {
    const { replicate, variable } = ruleOf(core, planes[index]);
    const at = rules + index * rt_plane_rule.sizeof;
    view.setUint32(at + rt_plane_rule.name_ptr, name, true);
    bytes[at + rt_plane_rule.extent_u8] = rt_extent_kind[variable?.kind ?? 'whole'];
    if (!replicate) return;
    view.setUint32(at + rt_plane_rule.max_bytes_u32, replicate.maxBytes ?? 0, true);
    bytes[at + rt_plane_rule.encoding_u8] = rt_encoding[replicate.encoding];
    bytes[at + rt_plane_rule.condition_u8] = rt_condition[replicate.condition];
    bytes[at + rt_plane_rule.authority_u8] = AUTHORITIES[replicate.owner ?? 'server'];
  });

  const room = core.allocScratch(descriptionBytes({ ...schema, components: schema.signals }, 0));
  const signals = new DescriptionWriter(core.buffer, room).writeRecords(schema.signals);
  const reach = core.allocScratch(schema.signals.length + 1);
  const ownerPlane = names.findIndex(
    (name, index) => name === OWNER_FIELD && planes[index].record < schema.components.length,
  );
  const shapeWords = schema.simulationType ? names.indexOf(SHAPE_WORDS) : -1;
  const sendsShapes = shapeWords >= 0 && ruleOf(core, planes[shapeWords]).replicate;
  const desc = core.allocScratch(rt_replication_desc.sizeof);
  setWords(core.buffer, desc, {
    [rt_replication_desc.rules_ptr]: rules,
    [rt_replication_desc.signals_ptr]: signals,
    [rt_replication_desc.reach_ptr]: reach,
    [rt_replication_desc.signal_count_u32]: schema.signals.length,
    [rt_replication_desc.owner_plane_u32]: Math.max(0, ownerPlane),
    [rt_replication_desc.shape_id_plane_u32]: sendsShapes ? names.indexOf(SHAPE_IDS) : 0,
    [rt_replication_desc.shape_words_plane_u32]: sendsShapes ? shapeWords : 0,
  });
  return { desc, reach };
}
