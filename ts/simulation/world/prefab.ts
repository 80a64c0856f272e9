import type { AnyComponent, ComponentClass, ValuesOf } from './component.js';
import type { Init } from './fields.js';

/** The same values for every entity, or a function of its place among those spawned together. */
export type PrefabValues<C extends AnyComponent> = Init<ValuesOf<C>> | ((index: number) => Init<ValuesOf<C>>);

/** @internal */
export interface PrefabPart {
  readonly Kind: ComponentClass;
  readonly values: object | undefined;
  readonly valuesAt: ((index: number) => object) | undefined;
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
    if (typeof values !== 'function') return this.put({ Kind, values, valuesAt: undefined });
    return this.put({ Kind, values: undefined, valuesAt: values });
  }

  /** Adds the components that another prefab has now. */
  include(other: Prefab): this {
    for (const part of other.parts) this.put(part);
    return this;
  }

  private put(part: PrefabPart): this {
    const place = this.parts.findIndex(({ Kind }) => Kind === part.Kind);
    this.parts[place < 0 ? this.parts.length : place] = part;
    return this;
  }
}
