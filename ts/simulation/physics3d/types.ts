// What games give to physics and get from it. Lengths are in the game's units, and angles in radians.
import type { EventOf, HitOf, JointSettingsOf, Surface } from '../../../bindings/physics/types.js';
import type { QuaternionLike, Vector3Like } from '../math/vector3.js';

export type { QueryFilter } from '../../../bindings/physics/types.js';
export type Point = Vector3Like;
export type Hit = HitOf<Point>;
export type JointSettings = JointSettingsOf<Point>;
export type PhysicsEvent = EventOf<Point>;

export interface ShapeOptions extends Surface {
  /** Where the shape is on its body. */
  readonly x?: number;
  readonly y?: number;
  readonly z?: number;
  readonly rotation?: QuaternionLike;
  /** Kilograms for each cubic metre. Default 1. */
  readonly density?: number;
  /** Makes a conveyor, which carries things towards its body's +x. */
  readonly surfaceSpeed?: number;
  /** It is solid only from the side away from gravity, or from this direction of its body. */
  readonly oneWay?: boolean | Point;
}

export interface TriangleMesh {
  /** The x, y and z of each vertex. */
  readonly positions: ArrayLike<number>;
  /** Three vertices for each triangle. */
  readonly indices: ArrayLike<number>;
}

export interface LevelMesh {
  readonly positions: Float32Array;
  readonly indices: Uint16Array | Uint32Array;
}

/** An imported glTF file: its solid triangles as one mesh, in the world, and all of its nodes. */
export interface Level extends LevelMesh {
  /** Each comes before its children. */
  readonly nodes: readonly LevelNode[];
}

export interface LevelNode {
  readonly name: string;
  /** In the world. */
  readonly position: Point;
  readonly rotation: QuaternionLike;
  readonly scale: Point;
  /** Its `extras`, which are custom properties in Blender. */
  readonly properties: Readonly<Record<string, unknown>>;
  /** With `collider: separate`: its triangles and its children's, for a body at its position and rotation. */
  readonly mesh?: LevelMesh;
}

/** Plain data, so `{ ...shape, mask: 0 }` is a shape too. Its form says which of the sizes and arrays it has. */
export interface Shape extends ShapeOptions, Partial<TriangleMesh> {
  readonly form: 'box' | 'sphere' | 'capsule' | 'cylinder' | 'hull' | 'heightField' | 'mesh';
  readonly halfWidth?: number;
  readonly halfHeight?: number;
  readonly halfDepth?: number;
  readonly radius?: number;
  readonly heights?: ArrayLike<number>;
  readonly columns?: number;
  readonly spacing?: number;
}

export type JointType = 'distance' | 'revolute' | 'prismatic' | 'wheel' | 'weld' | 'drag' | 'spherical';

/** The anchors and the axes are in the world, as the bodies stand now. */
export interface JointOptions extends JointSettings {
  readonly type: JointType;
  /** Without it, `b` is joined to the fixed world. */
  readonly a?: number;
  readonly b: number;
  /** Default: the position of `b`. */
  readonly anchor?: Point;
  /** The other end. Default: `anchor`, or for a `distance` joint the position of `a`. */
  readonly anchorA?: Point;
  /** What it turns about or slides along. Default +x, or +y for a `wheel`. */
  readonly axis?: Point;
  /** What a `wheel` turns about. Default +x. */
  readonly axle?: Point;
  /** Whether the two bodies still collide. Default false. */
  readonly collide?: boolean;
}

/** A joint as it stands. `a` is -1 for the fixed world. */
export interface Joint extends Required<JointOptions> {
  /** Its free coordinate. */
  readonly position: number;
  /** What it did to `b` in the last step. */
  readonly force: Point;
  readonly torque: Point;
}

export interface Mass {
  /** In kilograms. */
  readonly mass: number;
  /** About its three principal axes. */
  readonly inertia: Point;
  /** In the world. */
  readonly center: Point;
}
