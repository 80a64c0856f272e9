import { type AbstractInputProvider, ECSRunner, LocalInputProvider } from 'retick';
import { RelayInputProvider } from 'retick/client';
import { DebugPanel } from 'retick/debug';
import { TouchJoystick } from 'retick/pixi';
import { connect } from './connect.js';
import { Dash } from './game/gen/core.js';
import * as game from './game/index.js';
import { sendControls } from './view/controls.js';
import { standingsOf } from './view/players.js';
import { createScene } from './view/scene.js';
import { Scoreboard } from './view/scoreboard.js';
import { Status } from './view/status.js';

const byId = (id: string): HTMLElement => document.getElementById(id)!;

const thumb = new TouchJoystick(byId('scene'));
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
    drainInputs: (_tick, addRPC) => sendControls(addRPC, thumb),
    onError: ({ error }) => status.fail(error),
    // A repair starts a stopped runner again.
    onStateLoaded: () => status.recover(),
    development: import.meta.env.DEV,
  });
  byId('dash').onpointerdown = () => runner.addRPC(Dash, {});
  const panel = import.meta.env.DEV ? new DebugPanel(runner) : undefined;
  const scene = await createScene(byId('scene'), runner);

  let lastFrameMs = performance.now();
  runner.start();
  let frame = requestAnimationFrame(function onFrame(nowMs) {
    const elapsedMs = nowMs - lastFrameMs;
    lastFrameMs = nowMs;
    try {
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
