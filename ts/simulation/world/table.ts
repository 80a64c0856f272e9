import { RetickError } from '../../../bindings/errors.js';
import { CoreTable } from '../../../bindings/world/table.js';
import type { TableSchema } from '../../../schema/model.js';
import { cursorsFor, detached } from './cursors.js';
import { columnsOf, fieldsOf, type Field, type Init } from './fields.js';
import { noSuchField } from './given-values.js';
import { placeInSchema, WorldService, type World } from './world.js';

/** @internal The core's number for a generated table. */
export function tableRecordOf({ schema }: World, Generated: object): number {
  const { components, singletons, playerResources } = schema;
  return (
    components.length +
    singletons.length +
    playerResources.length +
    placeInSchema(schema, 'tables', Generated)
  );
}

/** The base of each generated table: one column for each field, whose rows in use are those below `length`. */
export abstract class Table<
  Values extends object = object,
  Columns extends object = object,
  References extends object = object,
> extends WorldService {
  /** The most rows that it can hold. */
  readonly reserve: number;
  /** The columns themselves, as long as the reserve. Nothing checks that a row is in use. */
  readonly unsafe: Readonly<Columns>;
  /** The `entity` and `owned` fields. */
  readonly refs: Readonly<References>;
  private readonly schema: TableSchema;
  private readonly rows: CoreTable;
  private readonly fields: ReadonlyMap<string, Field>;
  private readonly cursorAt: (row: number) => object;

  constructor(world: World) {
    super(world);
    const record = tableRecordOf(world, new.target);
    const fields = fieldsOf(world, record);
    this.schema = world.core.records[record] as TableSchema;
    this.reserve = this.schema.reserve;
    this.unsafe = columnsOf(fields, false) as Columns;
    this.refs = columnsOf(fields, true) as References;
    this.rows = new CoreTable(world.core, record);
    this.fields = new Map(fields.map((field) => [field.name, field]));
    this.cursorAt = cursorsFor(fields);
  }

  get length(): number {
    return this.rows.length;
  }

  /** Adds a row at the end, and gives it. Fields left out have the schema's defaults. */
  push(values?: Init<Values>): number {
    const row = this.length;
    this.insert(row, values);
    return row;
  }

  /** Adds a row before `row`, which may be the length. The later ones move up. */
  insert(row: number, values?: Init<Values>): void {
    // The values may be a cursor on a row that is about to move.
    const kept = values && row < this.length ? detached(values) : values;
    this.rows.insert(row);
    if (kept) this.set(row, kept);
  }

  /** Keeps the order, by moving the later rows down. */
  remove(row: number, count = 1): void {
    this.rows.remove(row, count);
  }

  /** Moves only the last row, into the place of the one removed. */
  swapRemove(row: number): void {
    this.rows.swapRemove(row);
  }

  /** Removes the last row. */
  pop(): void {
    this.rows.remove(this.length - 1, 1);
  }

  /** Removes rows from the end, or adds some with the defaults. */
  resize(length: number): void {
    this.rows.resize(length);
  }

  clear(): void {
    this.rows.resize(0);
  }

  /** Writes some fields of a row. */
  set(row: number, values: Init<Values>): void {
    this.expectRow(row);
    for (const name in values) {
      const field = this.fields.get(name);
      if (!field) throw noSuchField(this.schema, name);
      if (values[name] !== undefined) field.write(row, values[name], values);
    }
  }

  /** A row's fields as properties that read and write the columns. It stays at that place when rows move. */
  getCursor(row: number): Values {
    this.expectRow(row);
    return this.cursorAt(row) as Values;
  }

  private expectRow(row: number): void {
    if (row >>> 0 === row && row < this.length) return;
    throw new RetickError(
      'NoSuchRow',
      `${this.schema.name} has no row ${row}: its length is ${this.length}.`,
    );
  }
}
