import type { KeysOf } from '../../schema/known-keys.js';
import { type Pointer, rt_hit2d, rt_pose2d, rt_query_filter, rt_vec2 } from '../../wasm/abi.generated.js';
import { asRow } from '../columns.js';
import type { WorldStatus } from '../world/status.js';
import { checkKeys, layerBits } from '../physics/checks.js';
import type { PhysicsLink, Writable } from './link.js';
import { ListPool, Pool } from './pool.js';
import type { CoreShapes } from './shapes.js';
import type { Hit, Point, QueryFilter, Shape } from './types.js';

const FILTER_KEYS: KeysOf<QueryFilter> = { mask: true, ignore: true, sensors: true };
const SOLID_SHAPES: QueryFilter = {};

/** Each query gives how many hits it has left in the core, for `first` or `all` to copy out. */
export class CoreQueries {
  private readonly filter: Pointer<'rt_query_filter'>;
  private readonly pose: Pointer<'rt_pose2d'>;
  private readonly to: number;
  private readonly found: number;
  private readonly hits: Pool<Writable<Hit>>;
  private readonly lists: ListPool<Hit>;

  constructor(
    private readonly link: PhysicsLink,
    private readonly shapes: CoreShapes,
    world: WorldStatus,
  ) {
    this.filter = link.core.allocScratch(rt_query_filter.sizeof);
    this.pose = link.core.allocScratch(rt_pose2d.sizeof);
    this.to = link.core.allocScratch(rt_vec2.sizeof);
    this.found = link.native.rt_physics_hits(link.physics);
    this.hits = new Pool(world, () => ({
      entity: 0,
      shape: 0,
      point: { x: 0, y: 0 },
      normal: { x: 0, y: 0 },
      fraction: 0,
      depth: 0,
    }));
    this.lists = new ListPool(world);
  }

  /** With no shape, a ray. */
  cast(shape: Shape | null, from: Point, to: Point, filter: QueryFilter | undefined, all: boolean): number {
    const { link, pose } = this;
    const start = link.writePoint(pose + rt_pose2d.position, from);
    const end = link.writePoint(this.to, to);
    const wanted = this.stageFilter(filter);
    const count =
      shape === null
        ? link.native.rt_physics_raycast(link.physics, start, end, wanted, all ? 1 : 0)
        : link.native.rt_physics_cast_shape(
            link.physics,
            this.shapes.stage(shape),
            pose,
            end,
            wanted,
            all ? 1 : 0,
          );
    return link.checked(count, 'Cannot cast');
  }

  /** With no shape, a point. */
  overlap(shape: Shape | null, at: Point, filter: QueryFilter | undefined): number {
    const { link, pose } = this;
    link.writePoint(pose + rt_pose2d.position, at);
    const count = link.native.rt_physics_overlap(
      link.physics,
      shape === null ? 0 : this.shapes.stage(shape),
      pose,
      this.stageFilter(filter),
    );
    return link.checked(count, 'Cannot find the overlaps');
  }

  contacts(entity: number, filter: QueryFilter | undefined): number {
    const { link } = this;
    return link.checked(
      link.native.rt_physics_contacts(link.physics, asRow(entity), this.stageFilter(filter)),
      'Cannot find the contacts',
    );
  }

  first(count: number): Hit | undefined {
    return count > 0 ? this.read(this.found) : undefined;
  }

  all(count: number): readonly Hit[] {
    const list = this.lists.take(count);
    for (let i = 0; i < count; i++) list[i] = this.read(this.found + i * rt_hit2d.sizeof);
    return list;
  }

  private stageFilter(filter = SOLID_SHAPES): Pointer<'rt_query_filter'> {
    checkKeys("A query's filter", filter, FILTER_KEYS);
    const { words } = this.link;
    words[(this.filter + rt_query_filter.mask_u32) >> 2] = layerBits('mask', filter.mask ?? -1);
    words[(this.filter + rt_query_filter.ignore_i32) >> 2] = asRow(filter.ignore ?? -1);
    words[(this.filter + rt_query_filter.sensors_u32) >> 2] = filter.sensors ? 1 : 0;
    return this.filter;
  }

  private read(at: number): Hit {
    const { link } = this;
    const hit = this.hits.take();
    hit.entity = link.words[(at + rt_hit2d.entity_i32) >> 2];
    hit.shape = link.words[(at + rt_hit2d.shape_u32) >> 2];
    link.readPoint(at + rt_hit2d.point, hit.point);
    link.readPoint(at + rt_hit2d.normal, hit.normal);
    hit.fraction = link.floats[(at + rt_hit2d.fraction_f32) >> 2];
    hit.depth = link.floats[(at + rt_hit2d.depth_f32) >> 2];
    return hit;
  }
}
