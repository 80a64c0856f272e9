// The parts of a replica's world that the referee does not send, and a way to disturb each within a predicted tick.
import { isGrid, isPool } from '../../schema/model.js';
import type { NumberArray } from '../columns.js';
import type { EntityStore } from '../world/entity-store.js';
import { CoreLayer } from '../world/layer.js';
import { CoreList } from '../world/list.js';
import { CoreTable } from '../world/table.js';
import type { CoreReplicator, FieldPlane } from './replicator.js';
import { OWNER_FIELD } from './rules.js';

export interface Disturbance {
  readonly slot: number;
  /** The rows of the living. */
  readonly entities: readonly number[];
  /** What is added to each number. */
  readonly step: number;
}

export interface HiddenPart {
  /** A record, or `Record.field`. */
  readonly name: string;
  disturb(how: Disturbance): void;
}

/** Disturbing every cell of a larger grid on each tick would slow development too much. */
const MAX_GRID_CELLS = 65_536;

export function hiddenPartsOf(replicator: CoreReplicator, store: EntityStore): HiddenPart[] {
  const { core } = replicator;
  const { components } = core.schema;
  const parts: HiddenPart[] = [];
  core.records.forEach((about, record) => {
    if (about.internal || isPool(about) || 'rewind' in about) return;
    const { name } = about;
    const isSent = replicator.reachesRecord(record, true) || replicator.reachesRecord(record, false);
    if (record < components.length && !isSent) {
      parts.push({
        name,
        disturb: ({ entities }) => entities.forEach((row) => store.addComponent(row, record)),
      });
    } else if ('reserve' in about && !replicator.reachesRecord(record, false)) {
      parts.push({ name, disturb: () => new CoreTable(core, record).resize(1) });
    } else {
      for (const field of replicator.fields.filter((candidate) => candidate.record === record))
        parts.push(...hiddenField(replicator, store, field));
    }
  });
  return parts;
}

function hiddenField(replicator: CoreReplicator, store: EntityStore, field: FieldPlane): HiddenPart[] {
  const { core } = replicator;
  const { components, singletons, playerResources } = core.schema;
  const { plane, record, name } = field;
  const about = core.records[record];
  const [toOwner, toOthers] = [replicator.reaches(plane, true), replicator.reaches(plane, false)];
  const isPerPlayer = playerResources[record - components.length - singletons.length] !== undefined;
  const hasOwners = record < components.length || isPerPlayer;
  if ((toOthers && (toOwner || !hasOwners)) || name === OWNER_FIELD) return [];
  if (isGrid(about) && core.rowsOf(record) > MAX_GRID_CELLS) return [];

  const isHidden = (owner: number, slot: number): boolean => !(owner === slot ? toOwner : toOthers);
  const rowsOf = ({ slot, entities }: Disturbance): number[] => {
    if (record < components.length)
      return entities.filter(
        (row) => store.hasComponent(row, record) && isHidden(replicator.ownerOf(row), slot),
      );
    const count = 'reserve' in about ? new CoreTable(core, record).length : core.rowsOf(record);
    return Array.from({ length: count }, (_, row) => row).filter(
      (row) => !isPerPlayer || isHidden(row, slot),
    );
  };
  const disturb = (how: Disturbance): void => {
    if (isGrid(about)) new CoreLayer(core, record, field.field).edit(0, core.rowsOf(record));
    else core.exports.rt_overlay_touch(core.world, plane);
    for (const row of rowsOf(how)) disturbCell(replicator, store, field, row, how);
  };
  return [{ name, disturb }];
}

function disturbCell(
  replicator: CoreReplicator,
  store: EntityStore,
  { plane, record, field, name, schema }: FieldPlane,
  row: number,
  { slot, entities, step }: Disturbance,
): void {
  const { core, planes } = replicator;
  const { type, length, values } = planes[plane];
  if (schema.collection) return new CoreList(core, record, field, name).splice(row, 0, 0, 1);
  if (values instanceof BigUint64Array) {
    // Making the player's entity another's would turn all that happens to the other into a false alarm.
    const target = entities.find((entity) => replicator.ownerOf(entity) !== slot) ?? -1;
    return store.setReference(record, field, row, 0, target);
  }
  const numbers: NumberArray = values;
  for (let at = row * length; at < (row + 1) * length; at++)
    numbers[at] = type === 'bool' ? 1 - numbers[at] : numbers[at] + step;
}
