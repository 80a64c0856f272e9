import type { CoreTable } from '../../../../bindings/world/table.js';
import { Vector3 } from '../../math/vector3.js';
import type { EntityColumn } from '../../world/entity-column.js';
import type { World } from '../../world/world.js';
import { openRecord, openRows } from '../columns.js';
import type { PhysicsEvent } from '../types.js';

/** Stored states hold an event's place here. */
export const EVENT_TYPES = [
  'contactBegin',
  'contactEnd',
  'sensorBegin',
  'sensorEnd',
  'hit',
  'jointBreak',
] as const;

/** `PhysicsEvents`. They are state, since the next tick's systems read them. */
export class EventTable {
  private readonly rows: CoreTable;
  private readonly columns: [
    type: Uint8Array,
    a: EntityColumn,
    b: EntityColumn,
    subject: Uint32Array,
    place: Float32Array,
  ];

  constructor(world: World) {
    this.rows = openRows(world, 'PhysicsEvents');
    this.columns = openRecord(world, 'PhysicsEvents');
  }

  write(events: readonly PhysicsEvent[]): void {
    if (events.length === 0 && this.rows.length === 0) return;
    const [types, as, bs, subjects, places] = this.columns;
    this.rows.resize(events.length);
    events.forEach(({ type, a, b, shapeA, shapeB, joint, point, normal, speed }, row) => {
      types[row] = EVENT_TYPES.indexOf(type);
      as.set(row, a);
      bs.set(row, b);
      subjects[row] = joint || shapeA | (shapeB << 16);
      places.set([point.x, point.y, point.z, normal.x, normal.y, normal.z, speed], 7 * row);
    });
  }

  read(): PhysicsEvent[] {
    const [types, as, bs, subjects, places] = this.columns;
    return Array.from({ length: this.rows.length }, (_, row) => {
      const type = EVENT_TYPES[types[row]];
      const [joint, shapes] = type === 'jointBreak' ? [subjects[row], 0] : [0, subjects[row]];
      const at = 7 * row;
      return {
        type,
        a: as.get(row),
        b: bs.get(row),
        shapeA: shapes & 0xffff,
        shapeB: shapes >>> 16,
        joint,
        point: new Vector3(places[at], places[at + 1], places[at + 2]),
        normal: new Vector3(places[at + 3], places[at + 4], places[at + 5]),
        speed: places[at + 6],
      };
    });
  }
}
