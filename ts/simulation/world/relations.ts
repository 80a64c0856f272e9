import { RetickError } from '../../../bindings/errors.js';
import { CoreRelation } from '../../../bindings/world/relation.js';
import type { AnyComponent, ComponentClass } from './component.js';
import { WorldService, type World } from './world.js';

/**
 * Sorts the entities that have a link field by whether their target links back. The lists ascend, and are
 * valid until the next `build`. The first read in a tick builds them; after changing links, build again.
 */
export class RelationIndex {
  private readonly relation: CoreRelation;
  private builtIn = -1;

  /** @internal */
  constructor(
    private readonly world: World,
    component: number,
    field: number,
  ) {
    this.relation = new CoreRelation(world.core, component, field);
  }

  build(): this {
    this.relation.build();
    this.builtIn = this.world.epoch;
    return this;
  }

  /** Two rows for each pair that names each other, the lower first. An entity that names itself is a pair. */
  get pairs(): Int32Array {
    return this.current().pairs;
  }

  /** The entities whose target is none, dead, or without the component. */
  get unmatched(): Int32Array {
    return this.current().unmatched;
  }

  /** Three rows for each link that is not returned: the source, its target, and what the target names or -1. */
  get conflicts(): Int32Array {
    return this.current().conflicts;
  }

  /** Lists from another tick would differ between clients, since each has rolled back differently. */
  private current(): CoreRelation {
    if (this.builtIn !== this.world.epoch) this.build();
    return this.relation;
  }
}

/** Gives systems their relation indices. */
export class Relations extends WorldService {
  /** A new index over a field of type `entity` or `owned`. Make it once, in a constructor. */
  index<C extends AnyComponent>(Link: ComponentClass<C>, field: keyof C['refs'] & string): RelationIndex {
    const { id, refs } = this.world.get(Link);
    const { name, fields } = this.world.schema.components[id];
    const place = fields.findIndex((candidate) => candidate.name === field);
    if (!Object.hasOwn(refs, field) || fields[place].length !== undefined) {
      throw new RetickError(
        'NoSuchField',
        `A relation needs a single entity or owned field, and ${name}.${field} is not one.`,
      );
    }
    return new RelationIndex(this.world, id, place);
  }
}
