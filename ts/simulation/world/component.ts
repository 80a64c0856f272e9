import { Wait } from '../../../bindings/constants.js';
import { RetickError } from '../../../bindings/errors.js';
import type { CoreCursor } from '../../../bindings/world/cursor.js';
import { cursorsFor } from './cursors.js';
import { columnsOf, fieldsOf, type Field, type Init } from './fields.js';
import { noSuchField } from './given-values.js';
import type { Class } from './injection.js';
import { Tracks } from './tracks.js';
import { placeInSchema, WorldService, type World } from './world.js';

export type NoFields = Record<never, never>;

/** Any component, or its class. */
export type AnyComponent = Component<object, object, object>;
export type ComponentClass<C extends AnyComponent = AnyComponent> = Class<C>;

/** The fields of a component, as a cursor shows them. */
export type ValuesOf<C extends AnyComponent> = ReturnType<C['getCursor']>;

/** The base of each generated component: one column for each field, indexed by entity. */
export abstract class Component<
  Values extends object = NoFields,
  Columns extends object = NoFields,
  References extends object = NoFields,
> extends WorldService {
  /** The component's place in the schema. */
  readonly id: number;
  /** The `entity` and `owned` fields. */
  readonly refs: Readonly<References>;
  private readonly fields: ReadonlyMap<string, Field>;
  private readonly cursorAt: (row: number) => object;
  private readonly spareViewCursors: CoreCursor[] = [];
  private columns: Readonly<Columns> | undefined = undefined;
  private lent = false;

  constructor(world: World) {
    super(world);
    this.id = placeInSchema(world.schema, 'components', new.target);
    const fields = this.openFields();
    this.refs = columnsOf(fields, true) as References;
    this.fields = new Map(fields.map((field) => [field.name, field]));
    this.cursorAt = cursorsFor(fields);
    // Until game code has asked for the columns, the getter must run.
    world.constants.add(this, () => ({ unsafe: this.columns ?? this.openColumns() }), Wait.forever);
  }

  /** The columns themselves. Nothing checks that an entity has the component. */
  get unsafe(): Readonly<Columns> {
    return this.columns ?? this.openColumns();
  }

  has(entity: number): boolean {
    return this.world.store.hasComponent(entity, this.id);
  }

  /** Writes some fields. An entity that lacks the component gets it first, with its defaults. */
  set(entity: number, values: Init<Values>): void {
    // History sees for itself that a component was added.
    if (!this.lent && this.has(entity)) this.lend();
    this.world.store.addComponent(entity, this.id);
    for (const name in values) {
      const field = this.fields.get(name);
      if (!field) throw noSuchField(this.world.schema.components[this.id], name);
      if (values[name] !== undefined) field.write(entity, values[name], values);
    }
  }

  /** The entity's fields as properties that read and write the columns. */
  getCursor(entity: number): Values {
    if (!this.lent) this.lend();
    if (this.has(entity)) return this.cursorAt(entity) as Values;
    throw this.world.store.isAlive(entity)
      ? new RetickError('MissingComponent', `Entity ${entity} has no ${this.label}.`)
      : new RetickError('NoSuchEntity', `Cannot read ${this.label} of entity ${entity}, which is not alive.`);
  }

  /** A cursor over the changes to a `$tracked` component, which first reports every entity that has it. */
  tracks(): Tracks {
    return new Tracks(this.world, this.id, false, this.spareViewCursors);
  }

  /** The same, reporting only what changes from now on. */
  tracksNow(): Tracks {
    return new Tracks(this.world, this.id, true, this.spareViewCursors);
  }

  /** @internal For a component whose fields are more than their columns. */
  protected openFields(): Field[] {
    return fieldsOf(this.world, this.id);
  }

  private openColumns(): Readonly<Columns> {
    this.lend();
    const unsafe = (this.columns = columnsOf(this.fields.values(), false) as Columns);
    this.world.constants.add(this, () => ({ unsafe }), Wait.none);
    return unsafe;
  }

  /** From now on history looks for changes in the columns. */
  private lend(): void {
    this.lent = true;
    this.world.store.lend(this.id, true);
  }

  private get label(): string {
    return this.world.schema.components[this.id].name;
  }
}
