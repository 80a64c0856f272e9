// The loop that anyone would write, with no guard against its first frame's time.
import { ECSRunner, EntitiesManager, Prefab } from 'retick';
import { EntityViews } from 'retick/pixi';
import { game } from '../fixture/game.js';
import { Dot, Dots } from '../fixture/gen/core.js';

const runner = await ECSRunner.create({
  ...game,
  setup: (world) => world.get(EntitiesManager).createEntity(Prefab.create().with(Dot, { speed: 1 })),
});
const view = { x: 0, y: 0, rotation: 0, removeFromParent() {}, destroy() {} };
const loop = { view, frameTimes: [] as number[], viewTimes: [] as number[] };
const views = new EntityViews(runner, {
  filter: runner.get(Dots),
  parent: { addChild: () => undefined },
  create: () => view,
  update: (_view, _dot, elapsedMs) => loop.viewTimes.push(elapsedMs),
  pose: runner.get(Dot).unsafe,
});

let lastMs = 0;
function onFrame(nowMs: number): void {
  const elapsedMs = nowMs - lastMs;
  lastMs = nowMs;
  loop.frameTimes.push(elapsedMs);
  runner.update(elapsedMs);
  views.update(elapsedMs);
  requestAnimationFrame(onFrame);
}

runner.start();
// Reading the clock within the first frame brings about, on every load, what otherwise happens on most.
requestAnimationFrame((nowMs) => {
  do lastMs = performance.now();
  while (lastMs <= nowMs);
});
requestAnimationFrame(onFrame);

declare global {
  interface Window {
    loop?: typeof loop;
  }
}
window.loop = loop;
