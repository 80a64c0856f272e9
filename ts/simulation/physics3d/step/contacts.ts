import { Vector3 } from '../../math/vector3.js';
import { Pose } from '../columns.js';
import { answer, answerAt } from '../rapier/library.js';
import type { RapierWorld } from '../rapier/world.js';

export interface Contact {
  readonly point: Vector3;
  /** From the first collider to the second. */
  readonly normal: Vector3;
  /** Below 0 for a gap. */
  readonly depth: number;
}

/** The gap within which Rapier takes two shapes to touch. */
export function touchingGap({ parameters }: RapierWorld): number {
  return parameters.normalizedPredictionDistance * parameters.lengthUnit;
}

function poseOf({ colliders }: RapierWorld, collider: number): Pose {
  const pose = new Pose();
  colliders.coTranslation(collider, answer);
  answerAt(0, pose.position);
  colliders.coRotation(collider, answer);
  pose.rotation.set(answer[0], answer[1], answer[2], answer[3]);
  return pose;
}

/** The middle of the deepest patch where two colliders were near in the last step. A mesh has one for each triangle. */
export function contactBetween(world: RapierWorld, first: number, second: number): Contact | undefined {
  const pair = world.narrowPhase.contact_pair(first, second);
  if (!pair) return undefined;
  const gap = touchingGap(world);
  let deepest: Contact | undefined;
  for (let i = 0; i < pair.numContactManifolds(); i++) {
    const patch = pair.contactManifold(i);
    if (!patch) continue;
    const distances = Array.from({ length: patch.num_contacts() }, (_, k) => patch.contact_dist(k));
    const depth = -Math.min(...distances);
    if (depth > (deepest?.depth ?? -Infinity)) {
      const touching = [...distances.keys()].filter((k) => distances[k] <= gap - depth);
      const point = new Vector3();
      for (const k of touching) {
        patch.contact_local_p1(k, answer);
        point.addScaled(answerAt(0, new Vector3()), 1 / touching.length);
      }
      patch.local_n1(answer);
      deepest = { point, normal: answerAt(0, new Vector3()), depth };
    }
    patch.free();
  }
  if (deepest) {
    const pose = poseOf(world, pair.collider1());
    pose.toWorld(deepest.point);
    deepest.normal.rotate(pose.rotation).scale(pair.collider1() === first ? 1 : -1);
  }
  pair.free();
  return deepest;
}
