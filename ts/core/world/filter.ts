import { CoreFilter } from '../../../bindings/world/filter.js';
import { FilterIterator, Membership } from './filter-iterator.js';
import { placeInSchema, WorldService, type World } from './world.js';

/** Components, by their place in the schema. */
export interface FilterTerms {
  readonly include: readonly number[];
  readonly exclude: readonly number[];
}

/** Deeper nesting than this works too, but allocates. */
const SPARE_MEMBERSHIPS = 4;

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
  private seenEpoch = -1;
  private seenRevision = -1;
  private current = new Membership();
  private readonly earlier: Membership[] = [];

  constructor(world: World, terms?: FilterTerms) {
    super(world);
    const { include, exclude } = terms ?? termsInSchema(world, new.target);
    this.members = new CoreFilter(world.core, include, exclude);
    this.epoch = this.members.epoch;
  }

  get length(): number {
    return this.epoch[0] === this.seenEpoch ? this.current.rows.length : this.members.length;
  }

  /** Exactly the members. The array is valid until the filter is read again after a structural change. */
  get entities(): Int32Array {
    if (this.epoch[0] !== this.seenEpoch) this.refresh();
    return this.current.rows;
  }

  has(entity: number): boolean {
    return this.members.matches(entity);
  }

  /** Visits the members at the start of the loop, except those that leave before their turn. Loops may nest. */
  [Symbol.iterator](): IterableIterator<number> {
    if (this.epoch[0] !== this.seenEpoch) this.refresh();
    return new FilterIterator(this.members, this.current);
  }

  private refresh(): void {
    this.seenEpoch = this.epoch[0];
    const revision = this.members.revision;
    if (revision === this.seenRevision) return;
    this.seenRevision = revision;
    if (this.current.openLoops > 0) this.leaveToOpenLoops();
    this.current.rows = this.members.list();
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
