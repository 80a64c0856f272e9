import { ECSRunner } from 'retick';
import { Quaternion, Vector3 } from 'three';
import { game } from './fixture/game.js';
import { Dot, Dots, Placement, ShownDots } from './fixture/gen/core.js';
import { ScriptedProvider } from './fixture/scripted-provider.js';

const AXIS = new Vector3(1, 2, 2).normalize();

/** Where a dot with this `x` is in space. */
export const positionAt = (x: number): Vector3 => new Vector3(x, 2 * x, -x);
export const turnOf = (angle: number): Quaternion => new Quaternion().setFromAxisAngle(AXIS, angle);

/** Gives each dot a pose in space that follows from its flat one. */
class LiftSystem {
  static inject = [Dot, Dots, Placement];

  constructor(
    private readonly dot: Dot,
    private readonly dots: Dots,
    private readonly placement: Placement,
  ) {}

  update(): void {
    for (const dot of this.dots) {
      const { x: positionX, y: positionY, z: positionZ } = positionAt(this.dot.unsafe.x[dot]);
      const [rotationX, rotationY, rotationZ, rotationW] = turnOf(this.dot.unsafe.angle[dot]).toArray();
      this.placement.set(dot, {
        positionX,
        positionY,
        positionZ,
        rotationX,
        rotationY,
        rotationZ,
        rotationW,
      });
    }
  }
}

export async function createSpace() {
  const script = new ScriptedProvider();
  const runner = await ECSRunner.create({
    ...game,
    systems: [...game.systems, LiftSystem],
    inputProvider: script,
  });
  const drawn: { update(elapsedMs: number): void }[] = [];
  runner.start();
  return {
    script,
    runner,
    filter: runner.get(ShownDots),
    dot: runner.get(Dot).unsafe,
    pose: runner.get(Placement).unsafe,
    show: <Views extends (typeof drawn)[number]>(views: Views): Views => (drawn.push(views), views),
    /** Reconciles, runs to `tick`, and draws a frame. */
    draw: (tick: number, factor = 1, elapsedMs = 0): void => {
      runner.update(0);
      runner.step(tick - runner.Simulation.tick);
      runner.Simulation.interpolationFactor = factor;
      for (const views of drawn) views.update(elapsedMs);
    },
  };
}
