import { createElement, type ReactNode } from 'react';
import { renderToString } from 'react-dom/server';
import { ECSRunner } from 'retick';
import { DebugPanel, DevPlayer } from 'retick/debug';
import { GpuMirror, WebGl2Backend, WebGpuBackend } from 'retick/gpu';
import { EntityViews, GamepadInput, Keyboard, playOnSignal, TouchJoystick } from 'retick/pixi';
import { RunnerProvider, useSignal, VirtualJoystickProvider } from 'retick/react';
import { Collision, SceneState, StreamingGrid } from 'retick/scene';
import { game } from '../fixture/game.js';
import { Born, Dot, Dots } from '../fixture/gen/core.js';

const runner = await ECSRunner.create(game);
const dot = runner.get(Dot).unsafe;
const { x, y } = dot;
const filter = runner.get(Dots);
const views = { filter, parent: { addChild: () => {} }, create: () => unused };
const index = runner.get(Collision).createIndex({ filter, x, y });
const scene = runner.get(SceneState);
const GRID = { cellWidth: 1, padFraction: 0, marginRadius: 1, hysteresis: 0 };
const BUDGET = { maxMaterializedCells: 1 };
/** For an element, a context or a back end, none of which may be touched before the options are checked. */
const unused = undefined as never;

const render = (Component: () => ReactNode): string => renderToString(createElement(Component));

/** Each call is given `{ [typo]: column }`, as plain JavaScript would let through. */
const CASES: [name: string, typo: string, meant: string, call: (wrong: never) => unknown][] = [
  ['EntityViews', 'identiy', 'identity', (wrong: object) => new EntityViews(runner, { ...views, ...wrong })],
  [
    'pose',
    'rotaton',
    'rotation',
    (wrong: object) => new EntityViews(runner, { ...views, pose: { ...dot, ...wrong } }),
  ],
  ['playOnSignal', 'unddo', 'undo', (wrong) => playOnSignal(runner.get(Born), wrong)],
  ['Keyboard', 'captrue', 'capture', (wrong) => new Keyboard(wrong)],
  ['GamepadInput', 'deadzone', 'deadZone', (wrong) => new GamepadInput(wrong)],
  ['TouchJoystick', 'colour', 'color', (wrong) => new TouchJoystick(unused, wrong)],
  ['RunnerProvider', 'drainInput', 'drainInputs', (wrong) => render(() => RunnerProvider(wrong))],
  ['VirtualJoystickProvider', 'radius', 'radiusPx', (wrong) => render(() => VirtualJoystickProvider(wrong))],
  ['useSignal', 'onCanceled', 'onCancelled', (wrong) => render(() => void useSignal(Born, wrong))],
  ['DebugPanel', 'recordReplays', 'recordReplay', (wrong) => new DebugPanel(runner, wrong)],
  ['DevPlayer', 'gameURL', 'gameUrl', (wrong) => new DevPlayer(wrong)],
  ['GpuMirror', 'component', 'components', (wrong) => new GpuMirror(runner, unused, wrong)],
  ['WebGl2Backend', 'maxBufferByte', 'maxBufferBytes', (wrong) => new WebGl2Backend(unused, wrong)],
  ['WebGpuBackend.create', 'onerror', 'onError', (wrong) => WebGpuBackend.create(wrong)],
  [
    'createIndex',
    'raduis',
    'radius',
    (wrong: object) => runner.get(Collision).createIndex({ filter, ...dot, ...wrong }),
  ],
  ['sweep', 'raduis', 'radius', (wrong) => index.sweep(0, 0, 1, 1, wrong)],
  [
    'sweepAll',
    'halfHeigth',
    'halfHeight',
    (wrong: object) => index.sweepAll(0, 0, 1, 1, { halfWidth: 1, ...wrong }),
  ],
  ['createSleep', 'awakeForm', 'awakeFrom', (wrong) => scene.createSleep(wrong)],
  ["a grid's config", 'histeresis', 'hysteresis', (wrong) => StreamingGrid.create(wrong, BUDGET)],
  ["a grid's budget", 'vramHLODBudget', 'vramHlodBudget', (wrong) => scene.createGrid(GRID, wrong)],
  [
    'a region class',
    'maxResidentCell',
    'maxResidentCells',
    (wrong) => StreamingGrid.create(GRID, BUDGET, [wrong]),
  ],
];

async function outcomeOf(call: () => unknown): Promise<string> {
  try {
    await call();
    return 'accepted';
  } catch (error) {
    const { code, message } = error as { code?: string; message: string };
    return `${code}: ${message}`;
  }
}

const outcomes = {
  misspelt: await Promise.all(
    CASES.map(async ([name, typo, meant, call]) => {
      return { name, typo, meant, outcome: await outcomeOf(() => call({ [typo]: x } as never)) };
    }),
  ),
  spread: await outcomeOf(() => new EntityViews(runner, { ...views, pose: { ...dot, rotation: dot.angle } })),
  stray: await outcomeOf(
    () => new EntityViews(runner, { ...views, pose: { x, y, ...{ angle: dot.angle } } }),
  ),
};

declare global {
  interface Window {
    outcomes?: typeof outcomes;
  }
}
window.outcomes = outcomes;
