import { RetickError } from '../../../bindings/errors.js';
import { RelationIndex } from '../../../bindings/world/relation.js';
import type { AnyComponent, ComponentClass } from './component.js';
import { WorldService } from './world.js';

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
