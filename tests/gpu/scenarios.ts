// What a mirror must do on any back end. Node runs these on buffers in memory, and Chromium on real ones.
import { type ECSRunner, EntitiesManager, PRNG } from 'retick';
import { type GpuBackend, GpuMirror, type MirrorColumn } from 'retick/gpu';
import { ManualProvider, system } from '../core/harness.js';
import { createRunner, Instance, Selected, Sprite } from './gen/core.js';

export interface Rig<Buffer> {
  readonly backend: GpuBackend<Buffer>;
  read(buffer: Buffer): Promise<ArrayBufferLike>;
  /** Resolves once the back end reports the loss. */
  lose(): Promise<void>;
  restore(): Promise<void>;
}

const SHARD_ROWS = 600;

/** Each tick spawns, removes and changes at random. `salt` stands for an input that a rollback corrects. */
function churn(runner: ECSRunner, salt: number): void {
  const entities = runner.get(EntitiesManager);
  const draw = (bound: number): number => (runner.get(PRNG).getRandomInt(0, bound) + salt) % bound;
  for (let i = 0; i < 12; i++) {
    const entity = entities.createEntity(undefined, draw(2));
    runner.get(Sprite).set(entity, { frame: draw(99), seed: draw(99) });
    if (draw(2)) runner.get(Instance).set(entity, { model: [draw(9), 1, draw(9)], time: draw(9) / 7 });
  }
  for (let i = 0; i < 40; i++) {
    const entity = draw(150) + SHARD_ROWS * draw(2);
    if (!entities.isAlive(entity)) continue;
    if (i % 4 === 0) entities.removeEntity(entity);
    else if (i % 4 === 1) runner.get(Sprite).unsafe.frame[entity]++;
    else if (i % 4 === 2) runner.get(Selected).set(entity, {});
    else if (runner.get(Instance).has(entity))
      runner.get(Instance).set(entity, { colour: [1, 2, 3, draw(256)] });
  }
}

/** The names of the columns whose bytes on the GPU differ from the state's. */
async function differences<Buffer>(
  runner: ECSRunner,
  mirror: GpuMirror<Buffer>,
  rig: Rig<Buffer>,
): Promise<string[]> {
  const rows = runner.config.maxEntities;
  const entities = runner.get(EntitiesManager);
  const versions = (component: Sprite | Selected): Uint32Array =>
    Uint32Array.from({ length: rows }, (_, row) => (component.has(row) ? entities.versionOf(row) : 0));
  const columns: [string, MirrorColumn<Buffer>, ArrayBufferView][] = [
    ['frame', mirror.field(Sprite, 'frame'), runner.get(Sprite).unsafe.frame],
    ['seed', mirror.field(Sprite, 'seed'), runner.get(Sprite).unsafe.seed],
    ['model', mirror.field(Instance, 'model'), runner.get(Instance).unsafe.model],
    ['time', mirror.field(Instance, 'time'), runner.get(Instance).unsafe.time],
    ['colour', mirror.field(Instance, 'colour'), runner.get(Instance).unsafe.colour],
    ['Sprite', mirror.versions(Sprite), versions(runner.get(Sprite))],
    ['Selected', mirror.versions(Selected), versions(runner.get(Selected))],
  ];
  const contents = await Promise.all(columns.map(([, { buffer }]) => rig.read(buffer)));
  return columns
    .filter(([, { offset, stride }, source], i) => {
      const onGpu = new Uint8Array(contents[i]);
      const width = source.byteLength / rows;
      const wanted = new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
      return wanted.some(
        (byte, at) => byte !== (onGpu[Math.floor(at / width) * stride + offset + (at % width)] ?? 0),
      );
    })
    .map(([name]) => name);
}

/** Takes a mirror through everything that can happen to it. Gives, for each stage, the columns that were wrong. */
export async function runThrough<Buffer>(rig: Rig<Buffer>): Promise<Record<string, string[]>> {
  let salt = 0;
  const runner = await createRunner({
    systems: [system((_, game) => churn(game, salt))],
    config: { shards: [SHARD_ROWS, SHARD_ROWS] },
    inputProvider: new ManualProvider(),
  });
  const simulation = runner.Simulation;
  const mirror = new GpuMirror(runner, rig.backend, { components: [Sprite, Instance, Selected] });
  const report: Record<string, string[]> = {};
  const stage = async (name: string, act: () => unknown, flushing = true): Promise<void> => {
    await act();
    if (flushing) mirror.flush();
    report[name] = await differences(runner, mirror, rig);
  };
  const rewrite = (tick: number): void => {
    salt++;
    simulation.rollBackTo(tick);
    simulation.reconcile();
  };
  await stage('empty', () => undefined);
  await stage('growing', () => runner.step(3));
  const early = simulation.exportState(3);
  for (let frame = 0; frame < 4; frame++) await stage(`frame ${frame}`, () => runner.step(frame + 1));
  await stage('not flushed', () => runner.step(1), false);
  await stage('rolled back', () => rewrite(6));
  await stage('reserved', () => mirror.reserve(5000), false);
  await stage('shrunk', () => mirror.shrink(), false);
  await stage('shrunk too far', () => mirror.shrink(9));
  await stage('recovered', async () => {
    await rig.lose();
    runner.step(2);
    rewrite(10);
    mirror.reserve(3000);
    mirror.flush();
    await rig.restore();
  });
  await stage('after recovery', () => runner.step(1));
  await stage('loaded', () => simulation.loadState(early));
  mirror.dispose();
  return report;
}

/** The one stage that skips its flush shows that the comparison can fail. */
export function wrongStages(report: Record<string, string[]>): string[] {
  return Object.keys(report).filter((stage) => report[stage].length > 0);
}
