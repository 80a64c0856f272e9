// Rapier's classes wrap every body in an object, and leak on each restore, so this uses the raw ones under them.
import type * as Rapier from '@dimforge/rapier3d-deterministic-compat';
import { RetickError } from '../../../../bindings/errors.js';
import { RAPIER_PACKAGE, RAPIER_VERSION } from '../../../../schema/physics/rapier.js';
import type { QuaternionLike, Vector3, Vector3Like } from '../../math/vector3.js';

type Library = typeof Rapier;
export type RawShape = ReturnType<Rapier.Shape['intoRaw']>;
export type RawVector = ReturnType<Library['VectorOps']['intoRaw']>;
export type RawRotation = ReturnType<Library['RotationOps']['intoRaw']>;

/** Is set by the time that a runner exists. */
export let rapier: Library;
let loading: Promise<void> | undefined;

const INSTALL = `Run: npm install --save-exact ${RAPIER_PACKAGE}@${RAPIER_VERSION}`;

async function start(): Promise<void> {
  let library: Library;
  try {
    library = await import('@dimforge/rapier3d-deterministic-compat');
  } catch (cause) {
    throw new RetickError('BadDependency', `physics3d could not load Rapier. ${INSTALL}`, { cause });
  }
  await library.init();
  if (library.version() !== RAPIER_VERSION) {
    const problem = `physics3d needs Rapier ${RAPIER_VERSION}, and ${library.version()} is installed.`;
    throw new RetickError('BadDependency', `${problem} ${INSTALL}`);
  }
  rapier = library;
}

export function loadRapier(): Promise<void> {
  return (loading ??= start().catch((error: unknown) => {
    loading = undefined;
    throw error;
  }));
}

export const ZERO: Vector3Like = { x: 0, y: 0, z: 0 };
export const UNTURNED: QuaternionLike = { x: 0, y: 0, z: 0, w: 1 };

/** Where Rapier writes what it is asked for. */
export const answer = /* @__PURE__ */ new Float32Array(16);

export function answerAt(at: number, out: Vector3): Vector3 {
  return out.set(answer[at], answer[at + 1], answer[at + 2]);
}

const vectors: RawVector[] = [];
const rotations: { raw: RawRotation; x: number; y: number; z: number; w: number }[] = [];

/** A panic inside Rapier, as damaged bytes can cause, leaves what it was using borrowed for good. */
export function release(raw: { free(): void }): void {
  try {
    raw.free();
  } catch {
    // It can be neither used nor freed.
  }
}

/** An argument for one call. Those of the same call take different slots. One that a panic has kept is replaced. */
export function vector(slot: number, { x, y, z }: Vector3Like): RawVector {
  const raw = (vectors[slot] ??= rapier.VectorOps.intoRaw(ZERO));
  try {
    raw.x = x;
    raw.y = y;
    raw.z = z;
    return raw;
  } catch {
    return (vectors[slot] = rapier.VectorOps.intoRaw({ x, y, z }));
  }
}

/** The same for a rotation, which Rapier cannot change once it is made. */
export function rotation(slot: number, { x, y, z, w }: QuaternionLike): RawRotation {
  const last = rotations[slot] as (typeof rotations)[number] | undefined;
  if (last && Object.is(last.x, x) && Object.is(last.y, y) && Object.is(last.z, z) && Object.is(last.w, w))
    return last.raw;
  if (last) release(last.raw);
  const raw = rapier.RotationOps.intoRaw({ x, y, z, w });
  rotations[slot] = { raw, x, y, z, w };
  return raw;
}
