// Names for the planes of the state and the values in them.
import type { Plane } from '../../../bindings/rollback/state.js';
import { elementName, isGrid, isOutside, isPool, stateRecords, type Schema } from '../../../schema/model.js';
import { splitHandle } from '../world/handles.js';

/** One value in the state. */
export interface StatePlace {
  readonly kind: 'component' | 'singleton' | 'playerResource' | 'table' | 'grid' | 'outside' | 'engine';
  /** A name in the schema, or for the engine `Entities`, `Players`, `PRNG` or `World`. */
  readonly record: string;
  /** A field's name. `$present` says whether the entity has the component, and `$length` is a table's or a list's. An outside state has only `$bytes`. */
  readonly field: string;
  /** The entity, the player slot, the table's row, the cell's y, or 0. */
  readonly index: number;
  /** The place within a `T[N]`, a list or a map, the cell's x, or 0. */
  readonly element: number;
}

export type PlaneName = Pick<StatePlace, 'kind' | 'record' | 'field'>;

const ENGINE_PLANES = {
  tick: ['World', 'tick'],
  prng: ['PRNG', 'state'],
  extents: ['World', 'extents'],
  players: ['Players', 'heldInputs'],
  heap: ['World', 'cursorsAndGrids'],
  alive: ['Entities', 'alive'],
  versions: ['Entities', 'version'],
  strong: ['Entities', 'stronglyReferenced'],
  owners: ['Entities', 'owners'],
  retains: ['Entities', 'retains'],
} as const;

const STAMPS = ['$addedAt', '$modifiedAt', '$removedAt'];

export function namePlane(
  schema: Schema,
  { role, record, field }: Pick<Plane, 'role' | 'record' | 'field'>,
): PlaneName {
  const { components, singletons, playerResources } = schema;
  if (role === 'presence' || role === 'stamps') {
    return {
      kind: 'component',
      record: components[record].name,
      field: role === 'presence' ? '$present' : STAMPS[field],
    };
  }
  const records = stateRecords(schema);
  const about = records[record];
  if ((role === 'length' || role === 'field') && isPool(about)) {
    const list = records[about.owner.record].fields[about.owner.field].name;
    const name = role === 'length' ? `${list}.$total` : elementName(list, about.fields[field]);
    return { ...namePlane(schema, { role: 'field', ...about.owner }), field: name };
  }
  if ((role === 'length' || role === 'field') && isOutside(about))
    return { kind: 'outside', record: about.name, field: '$bytes' };
  if (role === 'length') return { kind: 'table', record: about.name, field: '$length' };
  if (role !== 'field')
    return { kind: 'engine', record: ENGINE_PLANES[role][0], field: ENGINE_PLANES[role][1] };
  const resource = record - components.length - singletons.length;
  const later = resource < playerResources.length ? 'playerResource' : isGrid(about) ? 'grid' : 'table';
  const kind = record < components.length ? 'component' : resource < 0 ? 'singleton' : later;
  const { name, collection } = about.fields[field];
  return { kind, record: about.name, field: collection ? `${name}.$length` : name };
}

/** Whether each element holds one bit for each of 32 rows. */
export function isBitset({ role }: Plane): boolean {
  return role === 'alive' || role === 'strong' || role === 'presence';
}

export function showValue(value: number | bigint): number | string {
  if (typeof value === 'number') return value;
  const { shard, index, version } = splitHandle(value);
  return value === 0n ? 'none' : `entity ${index} of shard ${shard}, version ${version}`;
}

/** As in "entity 41, Velocity2d.velocityX". */
export function describePlace({ kind, record, field, index, element }: StatePlace): string {
  if (kind === 'grid') return `cell (${element}, ${index}), ${record}.${field}`;
  const name = `${record}.${field}${element > 0 ? `[${element}]` : ''}`;
  if (kind === 'component' || record === 'Entities') return `entity ${index}, ${name}`;
  if (kind === 'table' && field !== '$length') return `row ${index}, ${name}`;
  return kind === 'playerResource' || record === 'Players' ? `player ${index}, ${name}` : name;
}
