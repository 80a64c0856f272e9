import { RetickError } from '../../../bindings/errors.js';
import { CoreFilter } from '../../../bindings/world/filter.js';
import { IteratorPool, Membership } from '../../../bindings/world/filter-iterator.js';
import { placeInSchema, WorldService, type World } from './world.js';

/** Components, by their place in the schema. */
export interface FilterTerms {
  readonly include: readonly number[];
  readonly exclude: readonly number[];
}

/** Deeper nesting than this works too, but allocates. */
const SPARE_MEMBERSHIPS = 4;

function refuseToReorder(): never {
  throw new RetickError(
    'FilterChanged',
    "A filter's entities must stay in ascending order. Reorder a copy, from `entities.slice()`.",
  );
}

/** The list is a cache, so a client that had rebuilt it would visit the entities in another order. */
const KEEPS_ORDER = { sort: { value: refuseToReorder }, reverse: { value: refuseToReorder } };

function termsInSchema({ schema }: World, Generated: object): FilterTerms {
  const { include, exclude } = schema.filters[placeInSchema(schema, 'filters', Generated)];
  const place = (name: string): number => schema.components.findIndex((component) => component.name === name);
  return { include: include.map(place), exclude: exclude.map(place) };
}

/** The entities that have every included component and no excluded one, in ascending order. */
export abstract class Filter extends WorldService implements Iterable<number> {
  /** @internal */
  readonly members: CoreFilter;
  private readonly epoch: Int32Array;
  private readonly iterators: IteratorPool;
  /** `current.rows`. It has no earlier value, so V8 can take it for a constant until the number of members changes. */
  declare private list: Int32Array;
  /** Bound, so that V8 leaves it a call. What calls it is then small enough to be inlined before a system's loop is. */
  private readonly refresh = this.relist.bind(this);
  private seenEpoch = -1;
  private seenRevision = -1;
  private current = new Membership();
  private readonly earlier: Membership[] = [];

  constructor(world: World, terms?: FilterTerms) {
    super(world);
    const { include, exclude } = terms ?? termsInSchema(world, new.target);
    this.members = new CoreFilter(world.core, include, exclude);
    this.epoch = world.loops.epoch;
    this.iterators = new IteratorPool(this.members, world.loops);
  }

  get length(): number {
    return this.epoch[0] === this.seenEpoch ? this.current.rows.length : this.members.length;
  }

  /** Exactly the members. The array is valid until the filter is read again after a structural change. */
  get entities(): Int32Array {
    this.refresh();
    return this.list;
  }

  has(entity: number): boolean {
    return this.members.matches(entity);
  }

  /**
   * Visits the members at the start of the loop, except those that leave before their turn. Loops may nest.
   * An iterator is reused once it has finished, so do not call it again.
   */
  [Symbol.iterator](): IterableIterator<number> {
    this.refresh();
    return this.iterators.open(this.current);
  }

  private relist(): void {
    if (this.epoch[0] === this.seenEpoch) return;
    this.seenEpoch = this.epoch[0];
    const revision = this.members.revision;
    if (revision === this.seenRevision) return;
    this.seenRevision = revision;
    if (this.current.openLoops > 0) this.leaveToOpenLoops();
    const rows = this.members.list();
    if (rows.sort !== refuseToReorder) Object.defineProperties(rows, KEEPS_ORDER);
    this.current.rows = this.list = rows;
  }

  private leaveToOpenLoops(): void {
    const { earlier, current } = this;
    current.detach();
    let spare = 0;
    while (spare < earlier.length && earlier[spare].openLoops > 0) spare++;
    this.current = spare < earlier.length ? earlier[spare] : new Membership();
    earlier[Math.min(spare, SPARE_MEMBERSHIPS - 1)] = current;
  }
}
