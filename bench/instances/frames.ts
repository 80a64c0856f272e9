// One run is a frame as a game at 60 Hz has it: a tick that moves and turns everything, and then the placing. Ours
// therefore pays for recording each tick, and the plain loop for keeping the columns of the tick before.
import { EntitiesManager, Prefab, type ECSRunner } from 'retick';
import { EntityInstances } from 'retick/three';
import { BoxGeometry, InstancedMesh, Matrix4, MeshBasicMaterial, Object3D, Quaternion, Vector3 } from 'three';
import { playEarlierMatch } from '../earlier-match/play.js';
import type { Workload } from '../harness/suite.js';
import { createRunner, Placed, Placement } from './gen/core.js';

export interface Size {
  readonly count: number;
}

const FRAME_MS = 1000 / 60;
const FACTOR = 0.25;
/** The sine and cosine of half of each tick's turn about y. */
const SIN = Math.sin(0.01);
const COS = Math.cos(0.01);

class DriftSystem {
  static readonly inject = [Placement, Placed];

  constructor(
    private readonly placement: Placement,
    private readonly placed: Placed,
  ) {}

  update(tick: number): void {
    const { positionX, rotationX, rotationY, rotationZ, rotationW } = this.placement.unsafe;
    const rows = this.placed.entities;
    const step = tick & 64 ? 0.125 : -0.125;
    for (let i = 0; i < rows.length; i++) {
      const row = rows[i];
      const x = rotationX[row];
      const y = rotationY[row];
      positionX[row] += step;
      rotationX[row] = COS * x + SIN * rotationZ[row];
      rotationZ[row] = COS * rotationZ[row] - SIN * x;
      rotationY[row] = COS * y + SIN * rotationW[row];
      rotationW[row] = COS * rotationW[row] - SIN * y;
    }
  }
}

async function createScene({ count }: Size): Promise<{ runner: ECSRunner; mesh: InstancedMesh }> {
  await playEarlierMatch();
  const runner = await createRunner({ systems: [DriftSystem], config: { maxEntities: count } });
  const turned = new Quaternion();
  const prefab = Prefab.create().with(Placement, (i) => {
    const { x, y, z, w } = turned.set(Math.sin(i), Math.cos(3 * i), Math.sin(5 * i), 0.5).normalize();
    const position = { positionX: i % 100, positionY: i % 7, positionZ: Math.floor(i / 100) };
    return { ...position, rotationX: x, rotationY: y, rotationZ: z, rotationW: w };
  });
  runner.get(EntitiesManager).spawn(prefab, count);
  return { runner, mesh: new InstancedMesh(new BoxGeometry(), new MeshBasicMaterial(), count) };
}

/** Plays one more frame, and compares each matrix with three.js's own interpolation. */
function check(runner: ECSRunner, mesh: InstancedMesh, run: () => void): number {
  const at = runner.get(Placement).unsafe;
  const read = (): [Vector3, Quaternion][] =>
    Array.from(runner.get(Placed).entities, (row) => [
      new Vector3(at.positionX[row], at.positionY[row], at.positionZ[row]),
      new Quaternion(at.rotationX[row], at.rotationY[row], at.rotationZ[row], at.rotationW[row]).normalize(),
    ]);
  const before = read();
  run();
  read().forEach(([position, rotation], i) => {
    const [from, turned] = before[i];
    const expected = new Matrix4().compose(
      from.lerp(position, FACTOR),
      turned.slerp(rotation, FACTOR),
      new Vector3(1, 1, 1),
    );
    const { elements } = mesh.getMatrixAt(i, new Matrix4());
    if (!elements.every((cell, k) => Math.abs(cell - expected.elements[k]) < 2e-3))
      throw new Error(`Instance ${i} is misplaced`);
  });
  return mesh.count;
}

export async function entityInstances(size: Size): Promise<Workload> {
  const { runner, mesh } = await createScene(size);
  const pose = runner.get(Placement).unsafe;
  const instances = new EntityInstances(runner, { filter: runner.get(Placed), mesh, pose });
  const run = (): void => {
    runner.step(1);
    runner.Simulation.interpolationFactor = FACTOR;
    instances.update(FRAME_MS);
  };
  return { run, check: () => check(runner, mesh, run) };
}

/** It blends as cheaply as ours does, and neither smooths corrections nor keeps the mesh's bounds. */
export async function plainLoop(size: Size): Promise<Workload> {
  const { runner, mesh } = await createScene(size);
  const placed = runner.get(Placed);
  const { positionX, positionY, positionZ, rotationX, rotationY, rotationZ, rotationW } =
    runner.get(Placement).unsafe;
  const columns = [positionX, positionY, positionZ, rotationX, rotationY, rotationZ, rotationW];
  const previous = columns.map((column) => column.slice());
  const object = new Object3D();
  const turned = new Quaternion();

  const place = (factor: number): void => {
    const [oldX, oldY, oldZ, oldTurnX, oldTurnY, oldTurnZ, oldTurnW] = previous;
    const rows = placed.entities;
    for (let i = 0; i < rows.length; i++) {
      const row = rows[i];
      object.position.set(
        oldX[row] + (positionX[row] - oldX[row]) * factor,
        oldY[row] + (positionY[row] - oldY[row]) * factor,
        oldZ[row] + (positionZ[row] - oldZ[row]) * factor,
      );
      turned.set(
        oldTurnX[row] + (rotationX[row] - oldTurnX[row]) * factor,
        oldTurnY[row] + (rotationY[row] - oldTurnY[row]) * factor,
        oldTurnZ[row] + (rotationZ[row] - oldTurnZ[row]) * factor,
        oldTurnW[row] + (rotationW[row] - oldTurnW[row]) * factor,
      );
      // Each change of an object's quaternion also works out its Euler angles, so make only one.
      object.quaternion.copy(turned.normalize());
      object.updateMatrix();
      mesh.setMatrixAt(i, object.matrix);
    }
    mesh.instanceMatrix.needsUpdate = true;
  };
  const run = (): void => {
    previous.forEach((copy, i) => copy.set(columns[i]));
    runner.step(1);
    place(FACTOR);
  };
  return { run, check: () => check(runner, mesh, run) };
}
