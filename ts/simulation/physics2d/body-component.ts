import type { Shape } from '../../../bindings/physics2d/types.js';
import { Component } from '../world/component.js';
import type { Field } from '../world/fields.js';
import { Physics } from './physics.js';

/** The base of the generated `RigidBody`. Reading `shapes` makes a new list, and assigning one replaces them. */
export abstract class BodyComponent<
  Values extends object,
  Columns extends object,
  References extends object,
> extends Component<Values & { shapes: readonly Shape[] }, Columns, References> {
  /** @internal */
  protected override openFields(): Field[] {
    const { shapes } = this.world.get(Physics);
    const list: Field = {
      name: 'shapes',
      isArray: false,
      read: (row) => shapes.get(row),
      write: (row, value) => shapes.set(row, value as Shape[]),
    };
    return super.openFields().map((field) => (field.name === list.name ? { ...field, ...list } : field));
  }
}
