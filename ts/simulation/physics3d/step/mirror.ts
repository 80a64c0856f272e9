import { RetickError } from '../../../../bindings/errors.js';
import { At } from '../columns.js';

export const Flag = {
  FixedRotation: 1,
  Bullet: 2,
  Character: 4,
  Conveyor: 8,
  OneWay: 16,
  Swept: 32,
} as const;

/** A body as Rapier has it. A column that differs from this has been written since the last step. */
export class Placed {
  row = 0;
  version = 0;
  type = 0;
  shapes = 0;
  dataDigest = 0;
  flags = 0;
  handle = 0;
  asleep = 0;
  /** Whether Rapier still has the last step's force. */
  loaded = 0;
  /** One for each shape. */
  colliders: number[] = [];
  /** By `At`. */
  readonly numbers = new Float32Array(At.End);
}

export interface PlacedJoint {
  readonly id: number;
  readonly revision: number;
  readonly features: number;
  /** The joint, and a second for its motor if it has one. */
  readonly handles: readonly number[];
}

/** What Rapier's handles stand for. It is saved with Rapier's bytes, so the two always agree. */
export class Mirror {
  meter = 0;
  /** A static body for joints to the world. */
  ground = 0;
  /** Seconds since the bodies that may not sleep were woken. */
  sinceWoken = 0;
  /** By row. */
  bodies: Placed[] = [];
  /** By id. */
  joints: PlacedJoint[] = [];
  private out = new Float64Array(256);

  /** Gives how many bytes it took. A handle is a double whose bits are two integers, so all of this is doubles. */
  read(bytes: Uint8Array): number {
    const values = new Float64Array(bytes.buffer, bytes.byteOffset, bytes.length >> 3);
    let at = 0;
    const next = (): number => {
      if (at < values.length) return values[at++];
      throw new RetickError('StateDamaged', 'The stored bytes of PhysicsWorld are cut short.');
    };
    const list = <Item>(item: () => Item): Item[] => {
      const items: Item[] = [];
      for (let left = next(); left > 0; left--) items.push(item());
      return items;
    };
    this.meter = next();
    this.ground = next();
    this.sinceWoken = next();
    this.bodies = list(() => {
      const body = new Placed();
      body.row = next();
      body.version = next();
      body.type = next();
      body.shapes = next();
      body.dataDigest = next();
      body.flags = next();
      body.handle = next();
      body.asleep = next();
      body.loaded = next();
      for (let i = 0; i < At.End; i++) body.numbers[i] = next();
      body.colliders = list(next);
      return body;
    });
    this.joints = list(() => ({ id: next(), revision: next(), features: next(), handles: list(next) }));
    return 8 * at;
  }

  /** Valid until the next call. */
  write(): Uint8Array {
    let most = 5 + 6 * this.joints.length;
    for (const { colliders } of this.bodies) most += 10 + At.End + colliders.length;
    if (most > this.out.length) this.out = new Float64Array(2 * most);
    const { out } = this;
    let at = 0;
    out[at++] = this.meter;
    out[at++] = this.ground;
    out[at++] = this.sinceWoken;
    out[at++] = this.bodies.length;
    for (const body of this.bodies) {
      out[at++] = body.row;
      out[at++] = body.version;
      out[at++] = body.type;
      out[at++] = body.shapes;
      out[at++] = body.dataDigest;
      out[at++] = body.flags;
      out[at++] = body.handle;
      out[at++] = body.asleep;
      out[at++] = body.loaded;
      for (let i = 0; i < At.End; i++) out[at++] = body.numbers[i];
      out[at++] = body.colliders.length;
      for (const collider of body.colliders) out[at++] = collider;
    }
    out[at++] = this.joints.length;
    for (const { id, revision, features, handles } of this.joints)
      for (const value of [id, revision, features, handles.length, ...handles]) out[at++] = value;
    return new Uint8Array(out.buffer, 0, 8 * at);
  }

  /** By a search in halves. */
  bodyAt(row: number): Placed | undefined {
    for (let low = 0, high = this.bodies.length; low < high;) {
      const middle = (low + high) >> 1;
      const body = this.bodies[middle];
      if (body.row === row) return body;
      if (body.row < row) low = middle + 1;
      else high = middle;
    }
    return undefined;
  }
}
