import { Vector3 } from '../math/vector3.js';
import { At, badBody, type BodyColumns, BodyType, isFinitePoint, Part } from './columns.js';
import type { Settings } from './settings.js';
import type { Weight } from './shapes/model.js';
import type { Models } from './shapes/models.js';
import type { Mass, Point } from './types.js';

const STRONGEST = 1e15;

/** Pushes bodies through their columns, so that Rapier hears of it only in the step. */
export class Forces {
  constructor(
    private readonly columns: BodyColumns,
    private readonly models: Models,
    private readonly settings: Settings,
  ) {}

  massOf(entity: number): Mass {
    this.columns.expectBody(entity);
    const { mass, inertia, frame } = this.weigh(entity);
    return {
      mass,
      inertia: inertia.clone(),
      center: this.columns.poseOf(entity).toWorld(frame.position.clone()),
    };
  }

  wake(entity: number): void {
    this.columns.expectBody(entity);
    this.columns.store.addComponent(entity, Part.Refs);
    this.columns.woken[entity] = 1;
  }

  applyForce(entity: number, force: Point, point?: Point): void {
    if (!this.accepts(entity, 'force', force, point)) return;
    this.addLoad(entity, 0, force);
    if (point) this.addLoad(entity, 3, this.momentOf(entity, force, point));
  }

  applyTorque(entity: number, torque: Point): void {
    if (this.accepts(entity, 'torque', torque)) this.addLoad(entity, 3, torque);
  }

  applyImpulse(entity: number, impulse: Point, point?: Point): void {
    if (!this.accepts(entity, 'impulse', impulse, point)) return;
    const velocity = this.columns.read(At.Velocity, entity, new Vector3());
    this.columns.write(At.Velocity, entity, velocity.addScaled(impulse, 1 / this.weigh(entity).mass));
    if (point) this.applyAngularImpulse(entity, this.momentOf(entity, impulse, point));
  }

  applyAngularImpulse(entity: number, impulse: Point): void {
    const { columns } = this;
    if (!this.accepts(entity, 'angular impulse', impulse) || columns.fixedRotation[entity]) return;
    const { inertia, frame } = this.weigh(entity);
    const axes = columns.poseOf(entity).rotation.multiply(frame.rotation);
    const { x, y, z } = new Vector3().copy(impulse).rotate(axes.clone().invert());
    const change = new Vector3(x / inertia.x, y / inertia.y, z / inertia.z).rotate(axes);
    columns.write(At.Spin, entity, change.add(columns.read(At.Spin, entity, new Vector3())));
  }

  private weigh(entity: number): Weight {
    return this.models.of(this.columns.shapes[entity]).weigh(this.settings.read().meter);
  }

  private momentOf(entity: number, push: Point, point: Point): Vector3 {
    return new Vector3().copy(point).sub(this.massOf(entity).center).cross(push);
  }

  /** Only a dynamic body gives way. */
  private accepts(entity: number, name: string, push: Point, point?: Point): boolean {
    this.columns.expectBody(entity);
    if (!isFinitePoint(push) || Math.abs(push.x) + Math.abs(push.y) + Math.abs(push.z) > STRONGEST)
      throw badBody(entity, `the ${name} needs an x, a y and a z that are finite and below 1e15`);
    if (point && !isFinitePoint(point))
      throw badBody(entity, `the point of the ${name} needs a finite x, y and z`);
    return this.columns.type[entity] === BodyType.Dynamic;
  }

  private addLoad(entity: number, offset: number, { x, y, z }: Point): void {
    if (x === 0 && y === 0 && z === 0) return;
    this.wake(entity);
    const { load } = this.columns;
    load[6 * entity + offset] += x;
    load[6 * entity + offset + 1] += y;
    load[6 * entity + offset + 2] += z;
  }
}
