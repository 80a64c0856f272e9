// A schema may give these any field name, so they have no members of their own.
import { becomeCursor } from './cursors.js';
import { fieldsOf, playerColumnOf } from './fields.js';
import { Table, tableRecordOf } from './table.js';
import { placeInSchema, WorldBound, type World } from './world.js';

/** The base of each generated singleton. Its fields are its properties. */
export abstract class Singleton extends WorldBound {
  constructor(world: World) {
    super();
    becomeCursor(this, fieldsOf(world, recordOf(world, new.target)));
    Object.preventExtensions(this);
  }
}

/** The base of each generated player resource. Its fields are columns, indexed by player slot. */
export abstract class PlayerRecord extends WorldBound {
  constructor(world: World) {
    super();
    for (const field of fieldsOf(world, recordOf(world, new.target))) {
      if (field.hidden) continue;
      Object.defineProperty(this, field.name, { value: playerColumnOf(field), enumerable: true });
    }
    Object.preventExtensions(this);
  }
}

/** The core's number for a generated component, singleton, player resource or table. */
export function recordOf(world: World, Generated: { readonly prototype: unknown }): number {
  const { schema } = world;
  if (Generated.prototype instanceof Singleton) {
    return schema.components.length + placeInSchema(schema, 'singletons', Generated);
  }
  if (Generated.prototype instanceof PlayerRecord) {
    return (
      schema.components.length +
      schema.singletons.length +
      placeInSchema(schema, 'playerResources', Generated)
    );
  }
  if (Generated.prototype instanceof Table) return tableRecordOf(world, Generated);
  return placeInSchema(schema, 'components', Generated);
}
