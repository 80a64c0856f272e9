import { RT_MAX_BODY_SHAPES } from '../../../../bindings/limits.js';
import { EntitiesManager } from '../../world/entities-manager.js';
import { type Field, fieldsOf } from '../../world/fields.js';
import type { Prefab } from '../../world/prefab.js';
import type { World } from '../../world/world.js';
import { Physics } from '../physics.js';
import type { Shape } from '../shape.js';

const STATIC = 0;

export interface Pose {
  readonly x: number;
  readonly y: number;
  readonly rotation?: number;
}

/** As many lists as it takes bodies to hold the shapes. */
export function bodyLoads(shapes: readonly Shape[]): Shape[][] {
  return Array.from({ length: Math.ceil(shapes.length / RT_MAX_BODY_SHAPES) }, (_, i) =>
    shapes.slice(i * RT_MAX_BODY_SHAPES, (i + 1) * RT_MAX_BODY_SHAPES),
  );
}

/** `Transform2d` and `RigidBody`, for code that cannot name a game's generated classes. */
export class Bodies {
  private readonly transform: number;
  private readonly body: number;
  private readonly x: Field;
  private readonly y: Field;
  private readonly rotation: Field;
  private readonly type: Field;
  private readonly shapes: Field;

  constructor(private readonly world: World) {
    const idOf = (wanted: string): number => world.schema.components.findIndex(({ name }) => name === wanted);
    [this.transform, this.body] = [idOf('Transform2d'), idOf('RigidBody')];
    // A game's own fields come after these.
    [this.x, this.y, this.rotation] = fieldsOf(world, this.transform);
    [this.type, this.shapes] = fieldsOf(world, this.body);
  }

  create(prefab: Prefab | undefined, { x, y, rotation = 0 }: Pose): number {
    const entity = this.world.get(EntitiesManager).createEntity(prefab);
    this.world.store.addComponent(entity, this.transform);
    this.x.write(entity, x);
    this.y.write(entity, y);
    this.rotation.write(entity, rotation);
    return entity;
  }

  has(entity: number): boolean {
    return this.world.store.hasComponent(entity, this.body);
  }

  /** An entity that is no body yet will be a static one. */
  isStatic(entity: number): boolean {
    return !this.has(entity) || this.type.read(entity) === STATIC;
  }

  /** A number that stands for its list of shapes, or 0 for none. */
  shapesId(entity: number): number {
    return this.shapes.read(entity) as number;
  }

  setShapes(entity: number, shapes: readonly Shape[]): void {
    if (!this.has(entity)) {
      this.world.store.addComponent(entity, this.body);
      this.type.write(entity, STATIC);
    }
    this.world.get(Physics).shapes.set(entity, shapes);
  }
}
