import { isReference } from '../../../bindings/columns.js';
import { RetickError } from '../../../bindings/errors.js';
import { RT_MAX_ROWS } from '../../../bindings/limits.js';
import { type FieldSchema, varyingFields } from '../../../schema/model.js';
import { AbstractInputProvider } from '../../simulation/runner/input-provider.js';
import { Input } from '../../simulation/inputs/input.js';
import type { IECSSystem } from '../../simulation/phases/system.js';
import { isEnumValue } from '../../simulation/world/given-values.js';
import { Replication } from './replication.js';

interface Write {
  readonly entity: number;
  readonly field: number;
  readonly element: number;
  readonly value: number;
}

class FieldWrite extends Input<Write> {
  static readonly schemaName = 'FieldWrite';
}

const SHAPE = '{ entity: entity, field: uint16, element: uint16, value: float64 }';

/** Applies the `FieldWrite` inputs that a field's `owner` allows. Of players who write one component, the highest slot wins. */
export class FieldWriteSystem implements IECSSystem {
  static readonly inject = [AbstractInputProvider, Replication];
  /** The slot that has written each row of each record on this tick. */
  private readonly writers = new Map<number, number>();
  private readonly varying: ReadonlySet<FieldSchema>;

  constructor(
    private readonly inputs: AbstractInputProvider,
    private readonly replication: Replication,
  ) {
    this.varying = new Set(replication.world.core.records.flatMap(varyingFields));
    const fields = replication.world.schema.inputs.find(({ name }) => name === FieldWrite.schemaName)?.fields;
    if (`{ ${fields?.map(({ name, type }) => `${name}: ${type}`).join(', ')} }` !== SHAPE)
      throw new RetickError('NotInSchema', `FieldWriteSystem needs the input FieldWrite: ${SHAPE}.`);
  }

  update(tick: number): void {
    const rpcs = this.inputs.collectTickRPCs(tick, FieldWrite);
    if (rpcs.length === 0) return;
    const { core, store } = this.replication.world;
    const { fields } = this.replication.replicator;
    const allowed = rpcs.flatMap(({ data, meta: { playerSlot: slot } }) => {
      const row = this.rowOf(data, slot);
      if (!this.replication.mayWrite(slot, data.field, row)) return [];
      const { record, schema } = fields[data.field];
      if (this.varying.has(schema) || isReference(schema.type) || data.element >= (schema.length ?? 1))
        return [];
      if (schema.enum && !isEnumValue(data.value, schema.enum)) return [];
      const key = record * RT_MAX_ROWS + row;
      this.writers.set(key, slot);
      return { data, slot, row, key };
    });
    for (const { data, slot, row, key } of allowed) {
      if (this.writers.get(key) !== slot) continue;
      const { record, field, schema } = fields[data.field];
      const value = schema.type === 'bool' ? Number(data.value !== 0) : data.value;
      store.lend(record, true);
      // A finite float64 can still be too large for a float32.
      if (Number.isFinite(Math.fround(value)) || schema.type === 'float64')
        core.column(record, field)[row * (schema.length ?? 1) + data.element] = value;
    }
    this.writers.clear();
  }

  private rowOf({ entity, field }: Write, slot: number): number {
    const { components, singletons } = this.replication.world.schema;
    const record = this.replication.replicator.fields.at(field)?.record ?? 0;
    if (record < components.length) return entity;
    return record < components.length + singletons.length ? 0 : slot;
  }
}
