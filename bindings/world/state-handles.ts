import type { Core } from '../core.js';
import type { EntityStore } from './entity-store.js';

const LENGTH_BYTES = 8;
const HANDLE_BYTES = 8;

/** A list of entities in the state outside the schema, so that it rolls back and is loaded with the rest. */
export class StateHandles {
  private readonly view: DataView;

  constructor(
    core: Core,
    private readonly store: EntityStore,
    capacity: number,
  ) {
    const bytes = LENGTH_BYTES + capacity * HANDLE_BYTES;
    this.view = new DataView(core.buffer, core.allocState(bytes), bytes);
  }

  get length(): number {
    return Math.min(this.view.getUint32(0, true), (this.view.byteLength - LENGTH_BYTES) / HANDLE_BYTES);
  }

  /** -1 if the entity has been removed. */
  get(place: number): number {
    return this.store.resolveAt(this.view, LENGTH_BYTES + place * HANDLE_BYTES);
  }

  push(entity: number): void {
    const { length } = this;
    this.store.writeHandle(this.view, LENGTH_BYTES + length * HANDLE_BYTES, entity);
    this.view.setUint32(0, length + 1, true);
  }
}
