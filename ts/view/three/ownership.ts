import {
  BufferGeometry,
  Material,
  Texture,
  type Mesh,
  type Object3D,
  type ShaderMaterial,
  type SkinnedMesh,
} from 'three';
import { RetickError } from '../../../bindings/errors.js';

interface Disposable {
  dispose(): void;
}

/** A geometry, a material or a texture. three.js numbers each kind in the order of making. */
interface Resource extends Disposable {
  readonly id: number;
}

interface Belongings {
  readonly parts: readonly Object3D[];
  readonly resources: readonly Resource[];
}

const belongingsOf = new WeakMap<Object3D, Belongings>();
/** For each resource that some `create` made, how many views use it. */
const userCounts = new WeakMap<Resource, number>();

function texturesOf(material: Material): Texture[] {
  const uniforms = Object.values((material as Partial<ShaderMaterial>).uniforms ?? {});
  const values: unknown[] = [
    ...Object.values<unknown>({ ...material }),
    ...uniforms.flatMap(({ value }): unknown => value),
  ];
  // A render target's texture is the target's to free, and could not be uploaded again.
  return values.filter((value): value is Texture => value instanceof Texture && !value.isRenderTargetTexture);
}

/** Calls `create`, and notes what it made for `disposeView`. What was there before it is the game's. */
export function createOwning<View extends Object3D>(create: () => View): View {
  const [lastGeometry, lastMaterial, lastTexture] = [
    new BufferGeometry(),
    new Material(),
    new Texture(),
  ] as Resource[];
  const view = create();
  if (!view?.isObject3D) throw new RetickError('BadValue', 'create must return a three.js object');
  // It has come back from a pool.
  if (belongingsOf.has(view)) return view;

  const parts: Object3D[] = [];
  const resources = new Set<Resource>();
  const claim = (resource: Resource, last: Resource): void => {
    if (resource.id > last.id || userCounts.has(resource)) resources.add(resource);
  };
  view.traverse((part) => {
    parts.push(part);
    const { geometry, material = [] } = part as Partial<Mesh>;
    if (geometry) claim(geometry, lastGeometry);
    for (const each of [material].flat()) {
      claim(each, lastMaterial);
      for (const texture of texturesOf(each)) claim(texture, lastTexture);
    }
  });
  for (const resource of resources) userCounts.set(resource, (userCounts.get(resource) ?? 0) + 1);
  belongingsOf.set(view, { parts, resources: [...resources] });
  return view;
}

/**
 * Frees what a view of `EntityViews` holds on the GPU: its shadow maps, bones and instances, and the geometries,
 * materials and textures that `create` made and no other view uses. A second call does nothing.
 */
export function disposeView(view: Object3D): void {
  const belongings = belongingsOf.get(view);
  if (!belongings) return;
  belongingsOf.delete(view);
  for (const part of belongings.parts) {
    (part as Partial<SkinnedMesh>).skeleton?.dispose();
    (part as Partial<Disposable>).dispose?.();
  }
  for (const resource of belongings.resources) {
    const count = userCounts.get(resource)! - 1;
    userCounts.set(resource, count);
    if (count === 0) resource.dispose();
  }
}
