import type { AnyComponent, ComponentClass, ValuesOf } from './component.js';
import type { Init } from './fields.js';

/** The same values for every entity, or a function of its place among those spawned together. */
export type PrefabValues<C extends AnyComponent> = Init<ValuesOf<C>> | ((index: number) => Init<ValuesOf<C>>);

/** @internal */
export interface PrefabPart {
  readonly Kind: ComponentClass;
  readonly values: PrefabValues<AnyComponent> | undefined;
}

/** A bundle of components with their starting values. It belongs to no runner, so it can be a constant. */
export class Prefab {
  /** @internal */
  readonly parts: PrefabPart[] = [];

  static create(): Prefab {
    return new Prefab();
  }

  /** Adds a component to this prefab, or replaces its values. Fields left out keep the schema's defaults. */
  with<C extends AnyComponent>(Kind: ComponentClass<C>, values?: PrefabValues<C>): this {
    const place = this.parts.findIndex((part) => part.Kind === Kind);
    this.parts[place < 0 ? this.parts.length : place] = { Kind, values };
    return this;
  }

  /** Adds the components that another prefab has now. */
  include(other: Prefab): this {
    for (const { Kind, values } of other.parts) this.with(Kind, values);
    return this;
  }
}
