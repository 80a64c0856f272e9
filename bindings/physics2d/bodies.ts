import { type Pointer, rt_mass2d, rt_vec2 } from '../../wasm/abi.generated.js';
import { asRow } from '../columns.js';
import type { WorldStatus } from '../world/status.js';
import type { PhysicsLink, Writable } from './link.js';
import { Pool } from './pool.js';
import type { Mass, Point } from './types.js';

export class CoreBodies {
  private readonly point: number;
  private readonly mass: Pointer<'rt_mass2d'>;
  private readonly masses: Pool<Writable<Mass>>;

  constructor(
    private readonly link: PhysicsLink,
    world: WorldStatus,
  ) {
    this.point = link.core.allocScratch(rt_vec2.sizeof);
    this.mass = link.core.allocScratch(rt_mass2d.sizeof);
    this.masses = new Pool(world, () => ({ mass: 0, inertia: 0, center: { x: 0, y: 0 } }));
  }

  step(): void {
    const { link } = this;
    link.check(link.native.rt_physics_step(link.physics), 'Cannot step');
  }

  refresh(): void {
    this.link.native.rt_physics_refresh(this.link.physics);
  }

  applyForce(entity: number, force: Point, point: Point | undefined): void {
    const { link } = this;
    const at = point === undefined ? 0 : link.writePoint(this.point, point);
    link.check(
      link.native.rt_physics_apply_force(link.physics, asRow(entity), force.x, force.y, at),
      'Cannot apply the force',
    );
  }

  applyImpulse(entity: number, impulse: Point, point: Point | undefined): void {
    const { link } = this;
    const at = point === undefined ? 0 : link.writePoint(this.point, point);
    link.check(
      link.native.rt_physics_apply_impulse(link.physics, asRow(entity), impulse.x, impulse.y, at),
      'Cannot apply the impulse',
    );
  }

  applyTorque(entity: number, torque: number): void {
    const { link } = this;
    link.check(
      link.native.rt_physics_apply_torque(link.physics, asRow(entity), torque),
      'Cannot apply the torque',
    );
  }

  applyAngularImpulse(entity: number, impulse: number): void {
    const { link } = this;
    link.check(
      link.native.rt_physics_apply_angular_impulse(link.physics, asRow(entity), impulse),
      'Cannot apply the impulse',
    );
  }

  move(entity: number): void {
    const { link } = this;
    link.check(link.native.rt_physics_move(link.physics, asRow(entity)), 'Cannot move the character');
  }

  wake(entity: number): void {
    const { link } = this;
    link.check(link.native.rt_physics_wake(link.physics, asRow(entity)), 'Cannot wake the body');
  }

  isAsleep(entity: number): boolean {
    return this.link.native.rt_physics_asleep(this.link.physics, asRow(entity)) !== 0;
  }

  massOf(entity: number): Mass {
    const { link, mass: at } = this;
    link.check(link.native.rt_physics_mass(link.physics, asRow(entity), at), 'Cannot weigh the body');
    const mass = this.masses.take();
    mass.mass = link.floats[(at + rt_mass2d.mass_f32) >> 2];
    mass.inertia = link.floats[(at + rt_mass2d.inertia_f32) >> 2];
    link.readPoint(at + rt_mass2d.centre, mass.center);
    return mass;
  }
}
