import { playEarlierMatch } from '../earlier-match/play.js';
import type { Measurement, Workload } from '../harness/suite.js';
import { median } from '../harness/timing.js';
import { DEPTH, LateInputs } from '../rollback/match.js';
import { retick } from './retick.js';
import type { Scene, Stage } from './scene.js';
import { bins, drum, DRUM_RADIUS, type Pile, pileBodies } from './scenes.js';

export interface Setting {
  readonly engine: 'retick' | 'box2d' | 'rapier';
  /** Without one, the drum. */
  readonly pile?: Pile;
  readonly bins?: number;
  /** Ten bins of these sleep beside the pile. */
  readonly asleep?: Pile;
}

const SETTLING_STEPS = 300;

function sceneOf({ pile, bins: count = 1, asleep }: Setting): Scene {
  if (!pile) return drum();
  if (!asleep) return { bodies: bins(pile, count), sleep: false };
  return { bodies: [...pileBodies(pile, -2 * pile.columns, false), ...bins(asleep, 10)] };
}

/** A peer is loaded only in the process that measures it, or that checks against it. */
async function stageOf(engine: Setting['engine'], scene: Scene): Promise<Stage> {
  if (engine === 'box2d') return (await import('./box2d.js')).box2d(scene);
  if (engine === 'rapier') return (await import('./rapier.js')).rapier(scene);
  await playEarlierMatch();
  return retick(scene);
}

/** Of the first pile's top row. */
function heightOf(stage: Stage, { columns, rows }: Pile): number {
  const tops = Array.from(
    { length: columns },
    (_, column) => stage.body(1 + (rows - 1) * columns + column).y + 0.5,
  );
  return tops.reduce((sum, top) => sum + top) / columns;
}

async function checker(stage: Stage, setting: Setting, scene: Scene): Promise<() => void> {
  const { engine, pile, asleep } = setting;
  const reference = pile && (await stageOf('box2d', sceneOf({ engine, pile })));
  reference?.step(SETTLING_STEPS);
  return () => {
    const awake = scene.bodies.filter((body, index) => body.type === undefined && !stage.body(index).asleep);
    const sleepers = asleep ? 10 * asleep.columns * asleep.rows : 0;
    if (awake.length + sleepers !== scene.bodies.filter(({ type }) => type === undefined).length)
      throw new Error(`${awake.length} bodies are awake`);
    if (!pile) {
      const escaped = scene.bodies.some(
        (_, index) => !(Math.hypot(stage.body(index).x, stage.body(index).y) < DRUM_RADIUS * 1.1),
      );
      if (escaped) throw new Error('A body has left the drum');
      return;
    }
    const [height, expected] = [heightOf(stage, pile), heightOf(reference!, pile)];
    // Only our own pile is held to Box2D's. Rapier's must merely stand.
    if (!(Math.abs(height / expected - 1) <= (engine === 'rapier' ? 0.1 : 0.01)))
      throw new Error(`The pile is ${height} high, and Box2D's is ${expected}`);
  };
}

/** One run is one step. Ours is a whole tick of a runner, with its history. */
export async function step(setting: Setting): Promise<Workload> {
  const scene = sceneOf(setting);
  const stage = await stageOf(setting.engine, scene);
  stage.step(SETTLING_STEPS);
  return { run: () => stage.step(1), check: await checker(stage, setting, scene) };
}

/** One run is one frame of a runner, which goes back to the verified tick and simulates the eight after it. */
export async function rollback(setting: Setting): Promise<Workload> {
  await playEarlierMatch();
  const scene = sceneOf(setting);
  const stage = await retick(scene, { inputProvider: new LateInputs() });
  const { Simulation: simulation } = stage.runner;
  while (simulation.tick < SETTLING_STEPS) {
    simulation.seal(Math.max(0, simulation.tick + 2 - DEPTH));
    simulation.advance();
  }
  const check = await checker(stage, setting, scene);
  return {
    run: () => stage.step(1),
    check(runs) {
      if (simulation.stats.resimulatedTicks !== runs * (DEPTH - 1))
        throw new Error('A frame did not roll back');
      check();
    },
  };
}

export async function rapierRollback(setting: Setting): Promise<Workload> {
  const scene = sceneOf(setting);
  const stage = (await import('./rapier.js')).rapier(scene);
  stage.step(SETTLING_STEPS);
  let verified = stage.snapshot();
  return {
    run() {
      stage.restore(verified);
      for (let tick = 0; tick < DEPTH; tick++) {
        stage.step(1);
        const snapshot = stage.snapshot();
        if (tick === 0) verified = snapshot;
      }
    },
    check: await checker(stage, setting, scene),
  };
}

/** The bytes that a settled pile adds to a state, for each box. */
export async function stateBytes(setting: Setting & { pile: Pile }): Promise<Measurement> {
  const bytesOf = async (scene: Scene): Promise<number> => {
    const stage =
      setting.engine === 'rapier' ? (await import('./rapier.js')).rapier(scene) : await retick(scene);
    stage.step(SETTLING_STEPS);
    return ('runner' in stage ? stage.runner.Simulation.exportState() : stage.snapshot()).length;
  };
  const [full, empty] = [await bytesOf(sceneOf(setting)), await bytesOf({ bodies: [] })];
  return { value: (full - empty) / (setting.pile.columns * setting.pile.rows) };
}

const BUDGET_MS = 8;
const ROWS = 20;

/** The widest pile of 20 rows whose rollback takes at most 8 ms, as a number of boxes. */
export async function mostAwake({ engine }: Setting): Promise<Measurement> {
  const fits = async (columns: number): Promise<boolean> => {
    const workload = await (engine === 'rapier' ? rapierRollback : rollback)({
      engine,
      pile: { columns, rows: ROWS },
    });
    const times = Array.from({ length: 21 }, () => {
      const startMs = performance.now();
      workload.run();
      return performance.now() - startMs;
    });
    workload.check(times.length);
    return median(times) <= BUDGET_MS;
  };
  let [low, high] = [0, engine === 'rapier' ? 32 : 256];
  while (high - low > Math.max(1, low / 32)) {
    const middle = (low + high) >> 1;
    if (await fits(middle)) low = middle;
    else high = middle;
  }
  return { value: low * ROWS };
}
