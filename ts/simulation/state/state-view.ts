import type { NumberArray } from '../../../bindings/columns.js';
import { Core } from '../../../bindings/core.js';
import { RetickError } from '../../../bindings/errors.js';
import { loadCoreModule } from '../../../bindings/module.js';
import {
  CoreState,
  formatHash,
  LIVE,
  type Plane,
  type PlaneElement,
} from '../../../bindings/rollback/state.js';
import { Timeline } from '../../../bindings/rollback/timeline.js';
import { type GridSchema, isOutside, isPool, type Schema } from '../../../schema/model.js';
import { ECSConfig, type ConfigOptions } from '../config.js';
import { isBitset, namePlane, showValue, type StatePlace } from './places.js';

export interface PlacedValue extends StatePlace {
  /** A number, or words for a reference. */
  readonly value: number | string;
}

export interface StateDifference extends StatePlace {
  readonly here: number | string;
  readonly there: number | string;
}

/** What a game's author can act on comes before the bookkeeping that follows from it. */
const ROLE_ORDER: readonly Plane['role'][] = ['alive', 'presence', 'length', 'field', 'prng'];

function rank({ role }: Plane): number {
  return ROLE_ORDER.includes(role) ? ROLE_ORDER.indexOf(role) : ROLE_ORDER.length;
}

/** Looks into a state, for diagnosis: a runner's as it is now, or an exported one. */
export class StateView {
  private readonly state: CoreState;

  constructor(readonly core: Core) {
    this.state = new CoreState(core);
  }

  /** A view with a memory of its own. Without `bytes` it holds an empty world, ready for `load`. */
  static async open(schema: Schema, options: ConfigOptions, bytes?: Uint8Array): Promise<StateView> {
    const stateBytes = Math.max(new ECSConfig(options).stateBytes, bytes?.length ?? 0);
    const config = new ECSConfig({
      ...options,
      stateBytes,
      predictionWindow: 1,
      signalBytesPerTick: 0,
      inputCapacity: 16,
    });
    const view = new StateView(await Core.create(await loadCoreModule(), schema, config));
    new Timeline(view.core).start();
    if (bytes) view.load(bytes);
    return view;
  }

  get tick(): number {
    return new Timeline(this.core).tick;
  }

  /** For a view from `open`. */
  load(bytes: Uint8Array): void {
    this.state.load(bytes, true);
  }

  /** For a view from `open`: the hash of a state of any version, or undefined if it cannot be loaded. */
  hashOf(bytes: Uint8Array): string | undefined {
    try {
      this.load(bytes);
    } catch (error) {
      if (error instanceof RetickError) return undefined;
      throw error;
    }
    return formatHash(this.state.hash(LIVE));
  }

  /** The state as it is, even in the middle of a tick. */
  export(): Uint8Array {
    return this.state.export(LIVE).slice();
  }

  /** For a view from `open`: takes the other's state as it is, even in the middle of a tick. */
  copyFrom(other: StateView): void {
    this.load(other.state.export(LIVE));
  }

  /** The first values that differ from another state of the same game. All NaNs count as one. */
  differences(other: StateView, limit = 100): StateDifference[] {
    const found: StateDifference[] = [];
    const differing = Array.from({ length: this.state.planeCount }, (_, index) => index)
      .filter((index) => this.state.digest(LIVE, index) !== other.state.digest(LIVE, index))
      .map((index) => ({ index, here: this.state.plane(index), there: other.state.plane(index) }))
      .sort((a, b) => rank(a.here) - rank(b.here));
    for (const { index, here, there } of differing) {
      if (this.isOutside(here)) {
        if (here.role === 'field')
          found.push({ ...this.place(here, 0), here: this.showBytes(index), there: other.showBytes(index) });
        continue;
      }
      if (this.countsOf(here)) {
        if (here.role === 'field') this.compareElements(here, other, there, found, limit);
        continue;
      }
      const length = Math.min(here.values.length, there.values.length);
      for (let at = 0; at < length && found.length < limit; at++) {
        if (!Object.is(here.values[at], there.values[at]))
          found.push(...this.compare(here, there.values[at], at));
      }
    }
    return found.slice(0, limit);
  }

  findNonFinite(): PlacedValue | undefined {
    return this.locate(this.state.findNonFinite());
  }

  /** A value in a dead row, in a component that its entity does not have, or past a table's length. */
  findStrayWrite(): PlacedValue | undefined {
    return this.locate(this.state.findStrayWrite());
  }

  /** A value that differs from the newest saved tick. */
  findUnsavedWrite(): PlacedValue | undefined {
    return this.locate(this.state.findUnsavedWrite(false));
  }

  /** The same, in a column that no system says it writes. */
  findUndeclaredWrite(): PlacedValue | undefined {
    return this.locate(this.state.findUnsavedWrite(true));
  }

  private isOutside({ role, record }: Plane): boolean {
    return (role === 'field' || role === 'length') && isOutside(this.core.records[record]);
  }

  /** Only the owner of an outside state knows what its bytes mean, so they are one value. */
  private showBytes(plane: number): string {
    const length = Math.max(0, Number(this.state.plane(plane).values[0]) - 1);
    return `${length} bytes with digest ${formatHash(this.state.digest(LIVE, plane))}`;
  }

  /** For a plane of a pool, the length of each row's list. */
  private countsOf({ role, record }: Plane): NumberArray | undefined {
    const pool = role === 'field' || role === 'length' ? this.core.records[record] : undefined;
    return pool && isPool(pool) ? this.core.column(pool.owner.record, pool.owner.field) : undefined;
  }

  /** Row by row, since one list of another length moves all the later ones. */
  private compareElements(
    here: Plane,
    other: StateView,
    there: Plane,
    found: StateDifference[],
    limit: number,
  ): void {
    const [counts, otherCounts] = [this.countsOf(here), other.countsOf(there)] as NumberArray[];
    const name = namePlane(this.core.schema, here);
    for (let index = 0, start = 0, otherStart = 0; index < counts.length; index++) {
      for (
        let element = 0;
        element < Math.min(counts[index], otherCounts[index]) && found.length < limit;
        element++
      ) {
        const [a, b] = [here.values[start + element], there.values[otherStart + element]];
        if (!Object.is(a, b))
          found.push({ ...name, index, element, here: showValue(a), there: showValue(b) });
      }
      start += counts[index];
      otherStart += otherCounts[index];
    }
  }

  private compare(plane: Plane, there: number | bigint, at: number): StateDifference[] {
    const here = plane.values[at];
    if (!isBitset(plane))
      return [{ ...this.place(plane, at), here: showValue(here), there: showValue(there) }];
    const bitOf = (word: number | bigint, bit: number): number => (Number(word) >>> bit) & 1;
    return Array.from({ length: 32 }, (_, bit) => ({
      ...this.place(plane, at * 32 + bit),
      here: bitOf(here, bit),
      there: bitOf(there, bit),
    })).filter((difference) => difference.here !== difference.there);
  }

  private locate(found: PlaneElement | undefined): PlacedValue | undefined {
    if (!found) return undefined;
    const plane = this.state.plane(found.plane);
    if (this.isOutside(plane))
      return {
        ...this.place(plane, 0),
        value: this.showBytes(found.plane + Number(plane.role === 'length')),
      };
    if (!isBitset(plane))
      return { ...this.place(plane, found.element), value: showValue(plane.values[found.element]) };
    const row = found.element * 32 + found.bit;
    return { ...this.place(plane, row), value: (Number(plane.values[found.element]) >>> found.bit) & 1 };
  }

  private place(plane: Plane, at: number): StatePlace {
    const name = namePlane(this.core.schema, plane);
    const counts = plane.role === 'field' && this.countsOf(plane);
    if (counts) {
      let [index, element] = [0, at];
      while (index < counts.length - 1 && element >= counts[index]) element -= counts[index++];
      return { ...name, index, element };
    }
    const length =
      name.kind === 'grid' ? (this.core.records[plane.record] as GridSchema).width : plane.length;
    return { ...name, index: Math.floor(at / length), element: at % length };
  }
}
