import type { Shape } from '../../../bindings/physics2d/types.js';
import { Component } from '../world/component.js';
import { type Field, withAccess } from '../world/fields.js';
import { Physics } from './physics.js';

/** The base of the generated `RigidBody`. Reading `shapes` makes a new list, and assigning one replaces them. */
export abstract class BodyComponent<
  Values extends object,
  Columns extends object,
  References extends object,
> extends Component<Values & { shapes: readonly Shape[] }, Columns, References> {
  /** @internal */
  protected override openFields(): Field[] {
    return withAccess(super.openFields(), 'shapes', this.world.get(Physics).shapes);
  }
}
