import { Vector3 } from '../../math/vector3.js';
import { answer, answerAt } from '../rapier/library.js';
import type { RapierWorld } from '../rapier/world.js';

export interface Contact {
  readonly point: Vector3;
  /** From the first collider to the second. */
  readonly normal: Vector3;
  readonly depth: number;
}

/** The middle of the deepest patch where two colliders touched in the last step. */
export function contactBetween(world: RapierWorld, first: number, second: number): Contact | undefined {
  const pair = world.narrowPhase.contact_pair(first, second);
  if (!pair) return undefined;
  let deepest: Contact | undefined;
  const each = new Vector3();
  for (let i = 0; i < pair.numContactManifolds(); i++) {
    const patch = pair.contactManifold(i);
    const count = patch?.num_solver_contacts() ?? 0;
    const point = new Vector3();
    let depth = -Infinity;
    for (let k = 0; patch && k < count; k++) {
      patch.solver_contact_point(world.bodies, k, answer);
      point.addScaled(answerAt(0, each), 1 / count);
      depth = Math.max(depth, -patch.solver_contact_dist(k));
    }
    if (patch && depth > (deepest?.depth ?? -Infinity)) {
      patch.normal(answer);
      deepest = {
        point,
        normal: answerAt(0, new Vector3()).scale(pair.collider1() === first ? 1 : -1),
        depth,
      };
    }
    patch?.free();
  }
  pair.free();
  return deepest;
}
