import { type AbstractInputProvider, ECSRunner, LocalInputProvider } from 'retick';
import { RelayInputProvider } from 'retick/client';
import { DebugPanel } from 'retick/debug';
import { connect } from './connect.js';
import * as game from './game/index.js';
import { Controls } from './view/controls.js';
import { standingsOf } from './view/players.js';
import { createScene } from './view/scene.js';
import { Scoreboard } from './view/scoreboard.js';
import { Status } from './view/status.js';

const byId = (id: string): HTMLElement => document.getElementById(id)!;

const controls = new Controls(byId);
const scoreboard = new Scoreboard(byId('scores'));
const status = new Status(() => start(new LocalInputProvider()));
let stop = (): void => undefined;

function start(inputProvider: AbstractInputProvider): void {
  stop();
  stop = () => inputProvider.close();
  status.follow(inputProvider);
  play(inputProvider).catch((error) => status.fail(error));
}

async function play(inputProvider: AbstractInputProvider): Promise<void> {
  const runner = await ECSRunner.create({
    ...game,
    inputProvider,
    drainInputs: (_tick, addRPC) => controls.send(addRPC),
    onError: ({ error }) => status.fail(error),
    // A repair starts a stopped runner again.
    onStateLoaded: () => status.recover(),
    development: import.meta.env.DEV,
  });
  const panel = import.meta.env.DEV ? new DebugPanel(runner) : undefined;
  const scene = await createScene(byId('scene'), runner, controls);

  let lastFrameMs = performance.now();
  runner.start();
  let frame = requestAnimationFrame(function onFrame(nowMs) {
    const elapsedMs = nowMs - lastFrameMs;
    lastFrameMs = nowMs;
    try {
      controls.look(elapsedMs);
      runner.update(elapsedMs);
      scene.draw(elapsedMs);
      scoreboard.show(standingsOf(runner));
      frame = requestAnimationFrame(onFrame);
    } catch (error) {
      status.fail(error);
    }
  });
  stop = () => {
    cancelAnimationFrame(frame);
    for (const part of [panel, scene, runner]) part?.dispose();
  };
}

start(new RelayInputProvider(connect()));
