// A scene as data, so that each engine is given the very same one. The quality tests use these too.
import type { Point } from 'retick/physics2d';

export type Form =
  | { readonly kind: 'circle'; readonly radius: number }
  | {
      readonly kind: 'box';
      readonly halfWidth: number;
      readonly halfHeight: number;
      readonly at?: Point;
      readonly rotation?: number;
    }
  | { readonly kind: 'capsule'; readonly halfHeight: number; readonly radius: number }
  | { readonly kind: 'polygon'; readonly points: readonly Point[] }
  /** From left to right, with the solid side below. */
  | { readonly kind: 'ground'; readonly points: readonly Point[] };

export interface SceneBody {
  readonly type?: 'static' | 'kinematic' | 'dynamic';
  readonly x: number;
  readonly y: number;
  readonly rotation?: number;
  readonly velocity?: Point;
  readonly spin?: number;
  readonly forms: readonly Form[];
  readonly density?: number;
  readonly friction?: number;
  readonly restitution?: number;
  readonly bullet?: boolean;
  readonly canSleep?: boolean;
}

/** Between two bodies that start unturned, by their places in the scene. */
export interface Hinge {
  readonly a: number;
  readonly b: number;
  readonly anchor: Point;
}

export interface Scene {
  readonly bodies: readonly SceneBody[];
  readonly hinges?: readonly Hinge[];
  readonly gravity?: number;
  readonly sleep?: boolean;
}

export interface BodyState extends Point {
  readonly rotation: number;
  readonly velocity: Point;
  readonly asleep: boolean;
}

/** At 60 Hz, with four sub-steps. */
export interface Stage {
  step(count: number): void;
  body(index: number): BodyState;
}

export const GRAVITY = 10;
export const FRICTION = 0.6;

export const box = (halfWidth: number, halfHeight: number, at?: Point, rotation?: number): Form => ({
  kind: 'box',
  halfWidth,
  halfHeight,
  at,
  rotation,
});

export const inFrameOf = (body: SceneBody, point: Point): Point => ({
  x: point.x - body.x,
  y: point.y - body.y,
});
