// The F3 panel's picture of a world. It is never part of a tick, so it may use JavaScript's own trigonometry.
import type { NumberArray } from '../../../bindings/columns.js';
import type { Point, Shape } from '../../../bindings/physics2d/types.js';
import type { DrawLine, Stroke } from '../phases/engines.js';
import type { World } from '../world/world.js';
import { Physics } from './physics.js';

const ARC_STEP = Math.PI / 8;
const NORMAL_METERS = 0.2;
const ANCHOR_METERS = 0.1;
const STROKES_BY_TYPE: readonly Stroke[] = ['static', 'kinematic'];

export function columnOf({ core }: World, recordName: string, fieldName: string): NumberArray {
  const record = core.records.findIndex(({ name }) => name === recordName);
  return core.column(
    record,
    core.records[record].fields.findIndex(({ name }) => name === fieldName),
  );
}

const away = ({ x, y }: Point, angle: number, distance: number): Point => ({
  x: x + distance * Math.cos(angle),
  y: y + distance * Math.sin(angle),
});

function placed(points: readonly Point[], origin: Point, angle: number): Point[] {
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return points.map(({ x, y }) => ({ x: origin.x + cos * x - sin * y, y: origin.y + sin * x + cos * y }));
}

/** The edge of all that is within `radius` of a convex polygon, which may be a segment or a point. */
function grown(corners: readonly Point[], radius: number): Point[] {
  const at = (index: number): Point => corners[(index + corners.length) % corners.length];
  const heading = (from: Point, to: Point): number => Math.atan2(to.y - from.y, to.x - from.x);
  const area = corners.reduce((sum, { x, y }, index) => sum + x * at(index + 1).y - y * at(index + 1).x, 0);
  if (corners.length > 2 && area < 0) return grown([...corners].reverse(), radius);
  return corners.flatMap((corner, index) => {
    const arriving = heading(at(index - 1), corner);
    const leaving = heading(corner, at(index + 1));
    const turn = corners.length === 1 ? 2 * Math.PI : (leaving - arriving + 2 * Math.PI) % (2 * Math.PI);
    const steps = Math.max(1, Math.ceil(turn / ARC_STEP));
    return Array.from({ length: steps + 1 }, (_, step) =>
      away(corner, arriving - Math.PI / 2 + (turn * step) / steps, radius),
    );
  });
}

/** In its body's frame. A circle ends with a spoke, which shows it turning. */
function outlineOf(shape: Required<Shape>): Point[] {
  const { form, points, radius } = shape;
  const edge = radius > 0 ? grown(points, radius) : points;
  const ending = form === 'chain' ? [] : points.length === 1 ? points : edge.slice(0, 1);
  return placed([...edge, ...ending], shape, shape.rotation);
}

export function drawPhysics(world: World, line: DrawLine): void {
  const physics = world.get(Physics);
  const [x, y, rotation] = ['positionX', 'positionY', 'rotation'].map((name) =>
    columnOf(world, 'Transform2d', name),
  );
  const types = columnOf(world, 'RigidBody', 'type');
  const meter = columnOf(world, 'PhysicsSettings', 'unitsPerMeter')[0];
  const path = (stroke: Stroke, points: readonly Point[]): void => {
    const corners = points.map(({ x, y }) => ({ x, y, z: 0 }));
    for (let i = 1; i < corners.length; i++) line(stroke, corners[i - 1], corners[i]);
  };

  const bodies = world.schema.components.findIndex(({ name }) => name === 'RigidBody');
  for (let row = 0; row < world.core.rowCount; row++) {
    if (!world.store.hasComponent(row, bodies)) continue;
    const stroke = STROKES_BY_TYPE[types[row]] ?? (physics.isAsleep(row) ? 'asleep' : 'awake');
    for (const shape of physics.shapes.get(row))
      path(
        shape.sensor ? 'sensor' : stroke,
        placed(outlineOf(shape), { x: x[row], y: y[row] }, rotation[row]),
      );
    for (const { entity, point, normal } of physics.contactsOf(row)) {
      const tip = away(point, Math.atan2(normal.y, normal.x), NORMAL_METERS * meter);
      if (entity < row) path('contact', [point, tip]);
    }
  }

  for (const id of physics.jointIds()) {
    const joint = physics.getJoint(id);
    if (!joint) continue;
    const ends = [joint.type === 'drag' ? joint.target : joint.anchorA, joint.anchor];
    path('joint', ends);
    for (const end of ends) path('joint', grown([end], ANCHOR_METERS * meter));
  }
}
