// A schema may give these any field name, so they have no members of their own.
import { CoreLayer } from '../../../bindings/world/layer.js';
import { type Member, membersOf } from '../../../schema/members.js';
import { becomeCursor } from './cursors.js';
import { fieldsOf, playerColumnOf } from './fields.js';
import { GridLayer } from './grid-layer.js';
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
      Object.defineProperty(this, field.name, {
        value: playerColumnOf(field, world.config.maxPlayers),
        enumerable: true,
      });
    }
    Object.preventExtensions(this);
  }
}

/** The base of each generated grid. Its fields are its layers, and a struct is an object of them. */
export abstract class Grid extends WorldBound {
  constructor(world: World) {
    super();
    const record = recordOf(world, new.target);
    const { name, fields } = world.core.records[record];
    const layersOf = (members: readonly Member[]): object =>
      Object.fromEntries(members.map((member) => [member.name, layerOf(member)]));
    const layerOf = ({ first, members }: Member): object =>
      members
        ? Object.freeze(layersOf(members))
        : new GridLayer(
            new CoreLayer(world.core, record, first),
            fields[first],
            `${name}.${fields[first].name}`,
          );
    Object.freeze(Object.assign(this, layersOf(membersOf(fields))));
  }
}

/** The core's number for a generated component, singleton, player resource, table or grid. */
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
  if (Generated.prototype instanceof Grid)
    return (
      world.core.records.length - (schema.grids?.length ?? 0) + placeInSchema(schema, 'grids', Generated)
    );
  return placeInSchema(schema, 'components', Generated);
}
