import { type Pointer, rt_physics_event, rt_physics_event_type } from '../../wasm/abi.generated.js';
import type { WorldStatus } from '../world/status.js';
import type { PhysicsLink, Writable } from './link.js';
import { ListPool, Pool } from './pool.js';
import type { PhysicsEvent } from './types.js';

const TYPES = Object.keys(rt_physics_event_type) as (keyof typeof rt_physics_event_type)[];

export class CoreEvents {
  private readonly event: Pointer<'rt_physics_event'>;
  private readonly events: Pool<Writable<PhysicsEvent>>;
  private readonly lists: ListPool<PhysicsEvent>;
  private list: readonly PhysicsEvent[] = [];
  private listedAt = -1;

  constructor(
    private readonly link: PhysicsLink,
    private readonly world: WorldStatus,
  ) {
    this.event = link.core.allocScratch(rt_physics_event.sizeof);
    this.lists = new ListPool(world);
    this.events = new Pool<Writable<PhysicsEvent>>(world, () => ({
      type: 'hit',
      a: 0,
      b: 0,
      shapeA: 0,
      shapeB: 0,
      joint: 0,
      point: { x: 0, y: 0 },
      normal: { x: 0, y: 0 },
      speed: 0,
    }));
  }

  /** The next read copies them again, and so sees which entities have been removed since. */
  expire(): void {
    this.listedAt = -1;
  }

  read(): readonly PhysicsEvent[] {
    if (this.listedAt === this.world.epoch) return this.list;
    const { native, physics } = this.link;
    const list = this.lists.take(native.rt_physics_event_count(physics));
    for (let i = 0; native.rt_physics_event_at(physics, i, this.event) !== 0; i++) list[i] = this.copy();
    this.listedAt = this.world.epoch;
    return (this.list = list);
  }

  private copy(): PhysicsEvent {
    const { link, event: at } = this;
    const { words } = link;
    const event = this.events.take();
    event.type = TYPES[words[(at + rt_physics_event.type_u32) >> 2]];
    event.a = words[(at + rt_physics_event.a_i32) >> 2];
    event.b = words[(at + rt_physics_event.b_i32) >> 2];
    event.shapeA = words[(at + rt_physics_event.shape_a_u32) >> 2];
    event.shapeB = words[(at + rt_physics_event.shape_b_u32) >> 2];
    event.joint = words[(at + rt_physics_event.joint_i32) >> 2];
    link.readPoint(at + rt_physics_event.point, event.point);
    link.readPoint(at + rt_physics_event.normal, event.normal);
    event.speed = link.floats[(at + rt_physics_event.speed_f32) >> 2];
    return event;
  }
}
