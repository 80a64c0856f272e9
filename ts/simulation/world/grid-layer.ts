import { checkOptionKeys } from '../../../bindings/check-options.js';
import { newArray, type NumberArray } from '../../../bindings/columns.js';
import { RetickError } from '../../../bindings/errors.js';
import { type CoreLayer, PAGE_CELLS } from '../../../bindings/world/layer.js';
import type { FieldSchema } from '../../../schema/model.js';
import { checkEnum } from './given-values.js';

/** A rectangle of cells. */
export interface GridArea {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

const AREA_KEYS = { x: true, y: true, width: true, height: true } as const;
const SAFE_INTEGER_BITS = 53;

const isWhole = (value: number): boolean => value >>> 0 === value;

/** One field of a grid. Every write goes through it, so that a tick pays only for what it changes. */
export class GridLayer<Value = number, Cells extends NumberArray = NumberArray> {
  readonly width: number;
  readonly height: number;
  /** @internal */
  readonly core: CoreLayer;
  private readonly cells: NumberArray;
  private readonly named: FieldSchema['enum'];
  private readonly isBool: boolean;

  /** @internal */
  constructor(
    core: CoreLayer,
    field: FieldSchema,
    private readonly label: string,
  ) {
    this.core = core;
    this.width = core.width;
    this.height = core.height;
    this.cells = core.cells;
    this.named = field.enum;
    this.isBool = field.type === 'bool';
  }

  /** It depends on the cells alone, so it can be a cache's key. It costs what has changed since it was last read. */
  get digest(): number {
    return Number(BigInt.asUintN(SAFE_INTEGER_BITS, this.core.digest()));
  }

  contains(x: number, y: number): boolean {
    return isWhole(x) && isWhole(y) && x < this.width && y < this.height;
  }

  get(x: number, y: number): Value {
    const value = this.cells[this.cellAt(x, y)];
    return (this.isBool ? value !== 0 : value) as Value;
  }

  set(x: number, y: number, value: Value): void {
    const cell = this.cellAt(x, y);
    const stored = this.stored(value);
    if (Object.is(this.cells[cell], stored)) return;
    this.core.edit(cell, 1);
    this.cells[cell] = stored;
  }

  /** Without an area, each of these three takes the whole grid. */
  fill(value: Value, area?: GridArea): void {
    const { x, y, width, height } = this.checked(area);
    const stored = this.stored(value);
    for (let row = 0, first = y * this.width + x; row < height; row++, first += this.width) {
      this.core.edit(first, width);
      this.cells.fill(stored, first, first + width);
    }
  }

  /** Takes a value for each cell, row by row. */
  write(values: ArrayLike<Value> | ArrayLike<number>, area?: GridArea): void {
    const { x, y, width, height } = this.checked(area);
    this.expectLength(values, width * height);
    const isPlain = !this.named && !this.isBool && ArrayBuffer.isView(values);
    const stored = isPlain
      ? (values as ArrayLike<number>)
      : Float64Array.from(values as ArrayLike<Value>, (value) => this.stored(value));
    for (let row = 0, first = y * this.width + x; row < height; row++, first += this.width) {
      this.core.edit(first, width);
      for (let i = 0; i < width; i++) this.cells[first + i] = stored[row * width + i];
    }
  }

  /** Gives a copy of the cells, row by row. */
  read(area?: GridArea, into?: Cells): Cells {
    const { x, y, width, height } = this.checked(area);
    const copy = into ?? (newArray(this.core.type, width * height) as Cells);
    this.expectLength(copy, width * height);
    for (let row = 0, first = y * this.width + x; row < height; row++, first += this.width)
      copy.set(this.cells.subarray(first, first + width), row * width);
    return copy;
  }

  /** A reader of what changes, for a view or a cache. It is not state. */
  watch(): GridWatch {
    return new GridWatch(this.core);
  }

  private cellAt(x: number, y: number): number {
    if (this.contains(x, y)) return y * this.width + x;
    throw this.outside(`cell at ${x}, ${y}`);
  }

  private checked(area: GridArea | undefined): GridArea {
    if (!area) return { x: 0, y: 0, width: this.width, height: this.height };
    checkOptionKeys('area', area, AREA_KEYS);
    const { x, y, width, height } = area;
    if ([x, y, width, height].every(isWhole) && x + width <= this.width && y + height <= this.height)
      return area;
    throw this.outside(`area of ${width} by ${height} at ${x}, ${y}`);
  }

  private outside(what: string): RetickError {
    return new RetickError(
      'NoSuchCell',
      `${this.label} has no ${what}: it is ${this.width} by ${this.height}.`,
    );
  }

  private expectLength(values: ArrayLike<unknown> | undefined, cells: number): void {
    if (values?.length !== cells)
      throw new RetickError(
        'BadValue',
        `The area of ${this.label} has ${cells} cells, and the array ${values?.length}.`,
      );
  }

  private stored(value: Value): number {
    if (this.isBool) return value ? 1 : 0;
    if (this.named) checkEnum(value, this.named, this.label);
    if (typeof value === 'number') return value;
    throw new RetickError('BadValue', `${this.label} takes a number, not ${typeof value}.`);
  }
}

/** Finds what differs in a layer since it last looked, by any cause: a system, a rollback, a delta or a load. */
export class GridWatch {
  private seen: Int32Array | undefined;

  /** @internal */
  constructor(private readonly layer: CoreLayer) {}

  /** Gives runs of cells, each within one row, that hold every change. The first read gives all cells. */
  read(visit: (x: number, y: number, count: number) => void): void {
    const { width, cells } = this.layer;
    for (const page of this.changedPages()) {
      const end = Math.min((page + 1) * PAGE_CELLS, cells.length);
      for (let cell = page * PAGE_CELLS, count; cell < end; cell += count) {
        count = Math.min(end - cell, width - (cell % width));
        visit(cell % width, Math.floor(cell / width), count);
      }
    }
  }

  private changedPages(): number[] {
    const { seen } = this;
    const now = this.layer.pageDigests();
    const pages: number[] = [];
    for (let word = 0; word < now.length; word += 2) {
      if (!seen || now[word] !== seen[word] || now[word + 1] !== seen[word + 1]) pages.push(word / 2);
    }
    if (pages.length > 0) (this.seen ??= new Int32Array(now.length)).set(now);
    return pages;
  }
}
