import { type mat4, MathUtils, type Node, type Scene, type vec3, type vec4 } from '@gltf-transform/core';
import { printable, quote } from '../../../../schema/problems.js';
import { gameDataOf } from '../../../simulation/data/game-data.js';
import { MAX_TRIANGLES } from '../../../simulation/physics3d/limits.js';
import type { Level, LevelNode } from '../../../simulation/physics3d/types.js';
import { UserError } from '../../user-error.js';
import { openGltf } from './document.js';
import { Triangles } from './triangles.js';

/** Where the triangles of a node and of those under it go. */
interface Target {
  readonly triangles: Triangles;
  /** From the world into their frame. */
  readonly into: (matrix: mat4) => mat4;
}

const single = (value: number): number => Math.fround(value) + 0;
const pointOf = ([x, y, z]: readonly number[]): LevelNode['position'] => ({
  x: single(x),
  y: single(y),
  z: single(z),
});

/** Takes a position and a rotation off a matrix. The scale stays in the vertices, since a body has none. */
function relativeTo(position: vec3, [x, y, z, w]: vec4): Target['into'] {
  const back = MathUtils.compose([0, 0, 0], [-x, -y, -z, w], [1, 1, 1], [] as unknown as mat4);
  return (matrix) => {
    const moved = matrix.map((value, i) => (i >= 12 && i < 15 ? value - position[i - 12] : value));
    const entry = (row: number, column: number): number =>
      [0, 1, 2].reduce((sum, k) => sum + back[4 * k + row] * moved[4 * column + k], 0);
    return moved.map((_, i) => entry(i % 4, i >> 2)) as mat4;
  };
}

function levelOf(scene: Scene): Level {
  const budget = { triangles: MAX_TRIANGLES };
  const nodes: LevelNode[] = [];
  const visit = (node: Node, inherited: Target | undefined): void => {
    const matrix = node.getWorldMatrix();
    const [position, rotation, scale]: [vec3, vec4, vec3] = [
      [0, 0, 0],
      [0, 0, 0, 1],
      [1, 1, 1],
    ];
    MathUtils.decompose(matrix, position, rotation, scale);
    // A scale of zero leaves no rotation to find.
    const turn: vec4 = rotation.every(Number.isFinite) ? rotation : [0, 0, 0, 1];
    const extras: unknown = node.getExtras();
    const properties = (
      typeof extras === 'object' && !Array.isArray(extras) ? { ...extras } : {}
    ) as LevelNode['properties'];
    const { collider } = properties;
    if (collider !== undefined && collider !== 'none' && collider !== 'separate')
      throw new Error(
        `The collider of ${quote(node.getName())} must be "none" or "separate", not ${quote(JSON.stringify(collider))}`,
      );
    const own =
      collider === 'separate'
        ? { triangles: new Triangles(budget), into: relativeTo(position, turn) }
        : undefined;
    const target = collider === undefined ? inherited : own;
    const mesh = node.getMesh();
    if (mesh) target?.triangles.add(mesh, target.into(matrix));
    const place = nodes.length++;
    for (const child of node.listChildren()) visit(child, target);
    nodes[place] = {
      name: String(node.getName()),
      position: pointOf(position),
      rotation: { ...pointOf(turn), w: single(turn[3]) },
      scale: pointOf(scale),
      properties,
      ...(own && { mesh: own.triangles.finish() }),
    };
  };
  const triangles = new Triangles(budget);
  for (const node of scene.listChildren()) visit(node, { triangles, into: (matrix) => matrix });
  return { ...triangles.finish(), nodes };
}

/** What the rules need of a `.gltf` or `.glb` file. `onSource` hears of each file before it is opened. */
export async function readLevel(path: string, onSource: (path: string) => void = () => {}): Promise<Level> {
  try {
    const root = (await openGltf(path, onSource)).getRoot();
    const scene = root.getDefaultScene() ?? root.listScenes().at(0);
    if (!scene) throw new Error('It has no scene');
    const level = levelOf(scene);
    // What could not be static data is refused here, where the file can be named.
    gameDataOf({ level });
    return level;
  } catch (error) {
    const { message } = error as Error;
    const isMalformed = [TypeError, RangeError, SyntaxError].some((Kind) => error instanceof Kind);
    const reason = isMalformed ? `It is damaged, or not glTF (${message})` : message.replace(/\.$/, '');
    throw new UserError(`${path}: ${printable(reason)}.`, { cause: error });
  }
}
