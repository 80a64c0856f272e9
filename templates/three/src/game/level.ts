import type { Frozen } from 'retick';
import { Vector3 } from 'retick/math';
import type { Level } from 'retick/physics3d';
// Read as the game is built. Its meshes are solid, and its empty nodes mark where things start.
import level from './level.glb';

export const data = { level };

type Marker = 'spawn' | 'ball' | 'goal' | 'crate' | 'star' | 'prize' | 'dock';
const NEEDED: Partial<Record<Marker, number>> = { spawn: 1, dock: 2 };

/** Where the nodes of a name are, with copies such as `crate.001`. */
export function markers({ nodes }: Frozen<Level>, name: Marker): Vector3[] {
  const found = nodes.filter((node) => node.name.split('.')[0] === name);
  if (found.length < (NEEDED[name] ?? 0))
    throw new Error(`level.glb needs ${NEEDED[name]} or more nodes named "${name}"`);
  return found.map(({ position }) => new Vector3().copy(position));
}
