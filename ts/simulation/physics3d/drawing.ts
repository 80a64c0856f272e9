// The F3 panel's picture of a world.
import { Vector3 } from '../math/vector3.js';
import type { DrawLine, Stroke, WorldPoint } from '../phases/engines.js';
import type { World } from '../world/world.js';
import { BodyType } from './columns.js';
import { Physics } from './physics.js';
import type { Piece } from './shapes/piece.js';
import { Settings } from './settings.js';
import { outlineOf } from './shapes/outline.js';

const NORMAL_METERS = 0.2;
const ANCHOR_METERS = 0.1;
const STROKES_BY_TYPE: readonly Stroke[] = ['static', 'kinematic'];
/** A shape with more is drawn only in the cells, of this many metres, next to a body that can move. */
const MOST_LINES = 4096;
const CELL_METERS = 4;

function cellOf(x: number, y: number, z: number, size: number): number {
  return (
    ((Math.floor(x / size) & 1023) << 20) |
    ((Math.floor(y / size) & 1023) << 10) |
    (Math.floor(z / size) & 1023)
  );
}

function drawPiece(
  piece: Piece,
  stroke: Stroke,
  line: DrawLine,
  movers: readonly Vector3[],
  size: number,
): void {
  const { positions, indices } = outlineOf(piece.solid);
  const cells = new Set<number>();
  const isLarge = indices.length > 2 * MOST_LINES;
  for (const mover of isLarge ? movers : []) {
    const { x, y, z } = piece.toLocal(mover.clone());
    for (const dx of [-size, 0, size])
      for (const dy of [-size, 0, size])
        for (const dz of [-size, 0, size]) cells.add(cellOf(x + dx, y + dy, z + dz, size));
  }
  const isShown = (at: number): boolean =>
    cells.has(cellOf(positions[at], positions[at + 1], positions[at + 2], size));
  const pointAt = (at: number): Vector3 =>
    piece.toWorld(new Vector3(positions[at], positions[at + 1], positions[at + 2]));
  for (let i = 0; i < indices.length; i += 2) {
    const from = 3 * indices[i];
    const to = 3 * indices[i + 1];
    if (!isLarge || isShown(from) || isShown(to)) line(stroke, pointAt(from), pointAt(to));
  }
}

export function drawPhysics(world: World, line: DrawLine): void {
  const physics = world.get(Physics);
  const { columns, pieces } = physics;
  const { meter } = new Settings(world).read();
  const rows = [...columns.listBodies()];
  const movers = rows
    .filter((row) => columns.type[row] !== BodyType.Static)
    .map((row) => columns.poseOf(row).position);
  for (const row of rows) {
    const stroke = STROKES_BY_TYPE[columns.type[row]] ?? (physics.isAsleep(row) ? 'asleep' : 'awake');
    for (const piece of pieces.of(row))
      drawPiece(piece, piece.solid.shape.sensor ? 'sensor' : stroke, line, movers, CELL_METERS * meter);
    for (const { entity, point, normal } of physics.contactsOf(row))
      if (entity < row)
        line('contact', point, new Vector3().copy(point).addScaled(normal, NORMAL_METERS * meter));
  }
  for (const joint of physics.jointIds().flatMap((id) => physics.getJoint(id) ?? [])) {
    const ends = [joint.type === 'drag' ? joint.target : joint.anchorA, joint.anchor];
    line('joint', ends[0], ends[1]);
    for (const end of ends) drawCross(end, ANCHOR_METERS * meter, line);
  }
}

function drawCross({ x, y, z }: WorldPoint, size: number, line: DrawLine): void {
  line('joint', { x: x - size, y, z }, { x: x + size, y, z });
  line('joint', { x, y: y - size, z }, { x, y: y + size, z });
  line('joint', { x, y, z: z - size }, { x, y, z: z + size });
}
