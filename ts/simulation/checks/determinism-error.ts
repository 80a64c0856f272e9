import { RetickError } from '../../../bindings/errors.js';
import { RT_FIX16_ONE } from '../../../bindings/limits.js';
import { enumMembers, reportedFields, stateRecords, type Schema } from '../../../schema/model.js';
import { describePlace, type StatePlace } from '../state/places.js';

export type DeterminismFault =
  | 'RerunDiffers'
  | 'WriteOutsideTick'
  | 'StrayWrite'
  | 'NonFinite'
  | 'UnsafeCall'
  | 'StaleCache'
  | 'HiddenRead'
  | 'PredictionFailed';

export interface FaultSite {
  readonly tick: number;
  readonly system?: string;
  readonly place?: StatePlace;
}

/** Something that would make clients disagree, and where it happened. */
export class DeterminismError extends RetickError {
  override readonly name: string = 'DeterminismError';
  declare readonly code: DeterminismFault;
  readonly tick: number;
  /** Absent if the fault came from outside the systems. */
  readonly system: string | undefined;
  /** Absent if the field is not an entity's. */
  readonly entity: number | undefined;
  /** Absent if the field is not a table's. */
  readonly row: number | undefined;
  /** As in `Velocity2d.velocityX`. */
  readonly field: string | undefined;

  /** @internal */
  constructor(code: DeterminismFault, site: FaultSite, finding: string) {
    super(code, `${describeSite(site)}: ${finding}`);
    const { tick, system, place } = site;
    this.tick = tick;
    this.system = system;
    this.entity = place?.kind === 'component' || place?.record === 'Entities' ? place.index : undefined;
    this.row = place?.kind === 'table' && place.field !== '$length' ? place.index : undefined;
    this.field = place && `${place.record}.${place.field}`;
  }
}

/** As in "tick 812, HomingSystem, entity 41, Velocity2d.velocityX". */
export function describeSite({ tick, system, place }: FaultSite): string {
  return [`tick ${tick}`, system, place && describePlace(place)].filter(Boolean).join(', ');
}

/** A value in the fewest digits that tell it from its neighbours in the field's type. */
export function formatValue(schema: Schema, place: StatePlace, value: number | string): string {
  if (typeof value === 'string') return value;
  if (Object.is(value, -0)) return '-0';
  const records = stateRecords(schema);
  const record = place.kind === 'engine' ? undefined : records.find(({ name }) => name === place.record);
  const field = record && reportedFields(record).find(({ name }) => name === place.field);
  if (field?.enum) return enumMembers(schema, field).at(value) ?? String(value);
  const type = field?.type;
  if (type === 'fix16') return `${value / RT_FIX16_ONE} (raw ${value})`;
  if (type !== 'float32' || !Number.isFinite(value)) return String(value);
  let digits = 1;
  while (Math.fround(Number(value.toPrecision(digits))) !== value) digits++;
  return String(Number(value.toPrecision(digits)));
}
