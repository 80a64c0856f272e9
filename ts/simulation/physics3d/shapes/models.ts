import type { CoreTable } from '../../../../bindings/world/table.js';
import { formatCount } from '../../../../schema/limits.js';
import { DataStore } from '../../data/data-store.js';
import type { World } from '../../world/world.js';
import { type BodyColumns, openRecord, openRows } from '../columns.js';
import { MAX_BODY_SHAPES } from '../limits.js';
import { release } from '../rapier/library.js';
import type { Shape } from '../types.js';
import { checkShape, refuseShape } from './check.js';
import { DataArrays, digestOf } from './data-arrays.js';
import { decodeShapes, encodeShapes } from './encoding.js';
import { Model } from './model.js';
import { Solid } from './solid.js';

/** An entry is its id, its whole size, a second digest, and then its shapes. Replication reads the first two. */
const [SIZE, CHECK, HEAD] = [1, 2, 3];
const SPARE_WORDS = 2048;
const SPARE_MODELS = 256;

interface Built {
  readonly model: Model;
  readonly check: number;
  /** Where its entry was last seen. */
  at: number;
}

/** `PhysicsShapes`, in which each list is stored once, and the models that have been built from it. */
export class Models {
  private readonly rows: CoreTable;
  private readonly words: Uint32Array;
  private readonly wordsKept: Uint32Array;
  private readonly data: DataArrays;
  private readonly none = new Model([], 0);
  /** By id. It outlasts rollbacks, so each use is checked against the table. */
  private readonly built = new Map<number, Built>();
  private builtKept = 0;

  constructor(
    world: World,
    private readonly columns: BodyColumns,
  ) {
    this.rows = openRows(world, 'PhysicsShapes');
    [this.words] = openRecord<[Uint32Array]>(world, 'PhysicsShapes');
    [, this.wordsKept] = openRecord<Uint32Array[]>(world, 'PhysicsLedger');
    this.data = new DataArrays(world.get(DataStore).arrays);
  }

  get(entity: number): Shape[] {
    const { solids } = this.of(this.columns.shapes[entity]);
    return solids.map(({ shape }) => ({ ...shape, rotation: { ...shape.rotation } }));
  }

  set(entity: number, shapes: readonly Shape[]): void {
    if (!Array.isArray(shapes)) refuseShape('RigidBody.shapes takes a list, such as [Shape.sphere(1)].');
    if (shapes.length > MAX_BODY_SHAPES)
      refuseShape(`A body has at most ${formatCount(MAX_BODY_SHAPES)} shapes, not ${shapes.length}.`);
    this.columns.expectBody(entity);
    const words = encodeShapes(Array.from(shapes, checkShape), this.data);
    this.columns.shapes[entity] = words.length === 0 ? 0 : this.store(words);
  }

  /** An id that the table lacks, as a replica's does, has no shapes. */
  of(id: number): Model {
    const at = this.find(id);
    return at < 0 ? this.none : this.modelOf(id, this.words[at + CHECK], at).model;
  }

  /** Drops the lists that no body has, once they may be half of all. */
  tidy(): void {
    const { words, rows, wordsKept, built } = this;
    if (rows.length > Math.min(2 * wordsKept[0] + SPARE_WORDS, (wordsKept[0] + words.length) / 2)) {
      const used = new Set(Array.from(this.columns.listBodies(), (row) => this.columns.shapes[row]));
      let kept = 0;
      for (let at = 0, end; at < rows.length; at = end) {
        end = this.endOf(at);
        if (!used.has(words[at])) continue;
        words.copyWithin(kept, at, end);
        kept += end - at;
      }
      rows.resize((wordsKept[0] = kept));
    }
    if (built.size <= 2 * this.builtKept + SPARE_MODELS) return;
    for (const id of built.keys()) if (this.find(id) < 0) this.forget(id);
    this.builtKept = built.size;
  }

  dispose(): void {
    for (const id of this.built.keys()) this.forget(id);
  }

  private store(list: Uint32Array): number {
    const { words, rows } = this;
    const check = digestOf(list, 2);
    let id = digestOf(list, 1) || 1;
    for (let at; (at = this.find(id)) >= 0; id = (id % 0xffff_ffff) + 1)
      if (words[at + CHECK] === check) return id;
    const at = rows.length;
    // A shape that Rapier refuses must not be stored.
    this.modelOf(id, check, at, list);
    rows.resize(at + HEAD + list.length);
    words.set([id, HEAD + list.length, check], at);
    words.set(list, at + HEAD);
    return id;
  }

  private find(id: number): number {
    const { words } = this;
    const { length } = this.rows;
    const known = this.built.get(id);
    if (known && known.at < length && words[known.at] === id && words[known.at + CHECK] === known.check)
      return known.at;
    for (let at = 0; id !== 0 && at < length; at = this.endOf(at)) if (words[at] === id) return at;
    return -1;
  }

  private endOf(at: number): number {
    return Math.min(at + Math.max(HEAD, this.words[at + SIZE]), this.rows.length);
  }

  private modelOf(id: number, check: number, at: number, list?: Uint32Array): Built {
    let known = this.built.get(id);
    if (known?.check !== check) {
      const model = this.build(list ?? this.words.subarray(at + HEAD, this.endOf(at)));
      this.forget(id);
      this.built.set(id, (known = { model, check, at }));
    }
    known.at = at;
    return known;
  }

  private build(list: Uint32Array): Model {
    const decoded = decodeShapes(list, this.data);
    const digests = decoded.flatMap(({ keys }) => keys.map((key) => this.data.digestOfContents(key)));
    return new Model(
      decoded.map(({ shape }) => new Solid(shape)),
      digestOf(digests, 0),
    );
  }

  private forget(id: number): void {
    for (const { raw } of this.built.get(id)?.model.solids ?? []) release(raw);
    this.built.delete(id);
  }
}
