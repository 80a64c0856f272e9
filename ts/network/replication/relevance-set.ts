import { RetickError } from '../../../bindings/errors.js';
import type { ECSRunner } from '../../simulation/runner/runner.js';

/** The entities that matter to one client, or to one snapshot. */
export class RelevanceSet implements Iterable<number> {
  /** @internal */
  readonly bits: Uint32Array;
  private readonly rows: number;

  constructor(runner: ECSRunner, entities: Iterable<number> = []) {
    this.rows = runner.config.maxEntities;
    this.bits = new Uint32Array(Math.ceil(this.rows / 32));
    for (const entity of entities) this.add(entity);
  }

  get size(): number {
    let size = 0;
    for (let word of this.bits) for (; word !== 0; word &= word - 1) size++;
    return size;
  }

  has(entity: number): boolean {
    return this.isRow(entity) && (this.bits[entity >> 5] & (1 << entity)) !== 0;
  }

  /** -1, which an empty reference reads as, adds nothing. */
  add(entity: number): this {
    if (this.isRow(entity)) this.bits[entity >> 5] |= 1 << entity;
    else if (entity !== -1) throw new RetickError('BadValue', `${entity} is not an entity.`);
    return this;
  }

  /** Takes `filter.entities`, or a spatial query's results and their count. */
  addAll(entities: ArrayLike<number>, count = entities.length): this {
    for (let index = 0; index < count; index++) this.add(entities[index]);
    return this;
  }

  delete(entity: number): void {
    if (this.isRow(entity)) this.bits[entity >> 5] &= ~(1 << entity);
  }

  clear(): void {
    this.bits.fill(0);
  }

  *[Symbol.iterator](): Iterator<number> {
    for (let entity = 0; entity < this.rows; entity++) if (this.has(entity)) yield entity;
  }

  /** @internal */
  bitsFor(runner: ECSRunner): Uint32Array {
    if (runner.config.maxEntities === this.rows) return this.bits;
    throw new RetickError('BadValue', 'The RelevanceSet was made for a world of another size.');
  }

  private isRow(entity: number): boolean {
    return entity >>> 0 === entity && entity < this.rows;
  }
}
