import type { AnyComponent, ValuesOf } from './component.js';
import { Filter } from './filter.js';
import type { World } from './world.js';

export type CursorsOf<Components extends readonly AnyComponent[]> = {
  -readonly [Place in keyof Components]: ValuesOf<Components[Place]>;
};

/** A filter that is made in code, and can also give a cursor on each component that it includes. */
export class Query<Components extends readonly AnyComponent[] = readonly AnyComponent[]> extends Filter {
  /** @internal */
  constructor(
    world: World,
    private readonly included: Components,
    excluded: readonly AnyComponent[],
  ) {
    super(world, { include: included.map(({ id }) => id), exclude: excluded.map(({ id }) => id) });
  }

  /** `[a, b, …]` for each member. */
  *items(): IterableIterator<CursorsOf<Components>> {
    for (const entity of this) yield this.cursorsAt(entity);
  }

  /** `[entity, a, b, …]` for each member. */
  *entries(): IterableIterator<[number, ...CursorsOf<Components>]> {
    for (const entity of this) yield [entity, ...this.cursorsAt(entity)];
  }

  private cursorsAt(entity: number): CursorsOf<Components> {
    return this.included.map((component) => component.getCursor(entity)) as CursorsOf<Components>;
  }
}
