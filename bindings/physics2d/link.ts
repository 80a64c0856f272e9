import {
  type ErrorCode,
  type Physics2dExports,
  type Pointer,
  rt_physics_problem,
} from '../../wasm/abi.generated.js';
import type { Core } from '../core.js';
import { RetickError } from '../errors.js';
import { textAt } from '../memory.js';
import { PHYSICS_2D } from './module.js';
import type { Point } from './types.js';

export type Writable<T> = {
  -readonly [Name in keyof T]: T[Name] extends Point ? Writable<T[Name]> : T[Name];
};

/** A world's `rt_physics`, and the reading and writing of the structs that its functions take. */
export class PhysicsLink {
  readonly native: Physics2dExports;
  readonly physics: Pointer<'rt_physics'>;
  readonly words: Int32Array;
  readonly floats: Float32Array;

  constructor(
    readonly core: Core,
    fps: number,
  ) {
    this.native = PHYSICS_2D.exportsIn(core);
    this.physics = core.allocated(this.native.rt_physics_create(core.world, fps));
    this.words = core.words;
    this.floats = new Float32Array(core.buffer);
  }

  /** What is no point becomes NaN, which the core refuses. */
  writePoint(address: number, point: Point): Pointer<'rt_vec2'> {
    this.floats[address >> 2] = point?.x;
    this.floats[(address >> 2) + 1] = point?.y;
    return address;
  }

  readPoint(address: number, out: Writable<Point> = { x: 0, y: 0 }): Point {
    out.x = this.floats[address >> 2];
    out.y = this.floats[(address >> 2) + 1];
    return out;
  }

  /** Leaves the core's default if there is no value. */
  writeFloat(address: number, value: number | undefined): void {
    if (value !== undefined) this.floats[address >> 2] = value;
  }

  /** `attempt` is as in "Cannot add the joint". */
  check(code: ErrorCode, attempt: string): void {
    if (code !== 0) throw this.error(code, attempt);
  }

  /** For a function that gives a count, an id or a negated error. */
  checked(result: number, attempt: string): number {
    if (result < 0) throw this.error(-result, attempt);
    return result;
  }

  private error(code: ErrorCode, attempt: string): RetickError {
    const { core, words } = this;
    const problem = this.native.rt_physics_last_problem(this.physics);
    const [text, entity, shape] = [
      rt_physics_problem.text_ptr,
      rt_physics_problem.entity_i32,
      rt_physics_problem.shape_i32,
    ].map((offset) => words[(problem + offset) >> 2]);
    const place = entity < 0 ? '' : shape < 0 ? ` (entity ${entity})` : ` (entity ${entity}, shape ${shape})`;
    const general = core.error(code, attempt + place);
    return text === 0
      ? general
      : new RetickError(general.code, `${attempt}${place}: ${textAt(core.buffer, text)}.`);
  }
}
