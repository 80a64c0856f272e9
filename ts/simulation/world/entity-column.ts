import type { EntityStore } from '../../../bindings/world/entity-store.js';

/** An `entity` or `owned` field of a component or a player resource. Targets are rows, or -1 for none. */
export class EntityColumn {
  /** @internal */
  constructor(
    private readonly store: EntityStore,
    private readonly record: number,
    private readonly field: number,
  ) {}

  /** The target, or -1 if there is none or it has died. `element` picks one of an `entity[N]`. */
  get(row: number, element = 0): number {
    return this.store.getReference(this.record, this.field, row, element);
  }

  set(row: number, target: number, element = 0): void {
    this.store.setReference(this.record, this.field, row, element, target);
  }
}

/** The `entity[N]` or `owned[N]` of one entity or singleton. */
export class EntityList implements Iterable<number> {
  /** @internal */
  constructor(
    private readonly column: EntityColumn,
    private readonly row: number,
    readonly length: number,
    /** Where it starts in the row, if it is in an array of structs. */
    private readonly first = 0,
  ) {}

  get(element: number): number {
    return this.column.get(this.row, this.place(element));
  }

  set(element: number, target: number): void {
    this.column.set(this.row, target, this.place(element));
  }

  *[Symbol.iterator](): Iterator<number> {
    for (let element = 0; element < this.length; element++) yield this.get(element);
  }

  /** An element that it lacks must not be the next struct's, so it is one that no row has. */
  private place(element: number): number {
    return element >= 0 && element < this.length ? this.first + element : -1;
  }
}
