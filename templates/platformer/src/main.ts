import { type AbstractInputProvider, ECSRunner, LocalInputProvider } from 'retick';
import { RelayInputProvider } from 'retick/client';
import { DebugPanel } from 'retick/debug';
import { connect } from './connect.js';
import * as game from './game/index.js';
import { sendControls } from './view/controls.js';
import { showScores } from './view/hud.js';
import { savedName, showLobby } from './view/lobby.js';
import { createScene } from './view/scene.js';
import { Status } from './view/status.js';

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
    drainInputs: (_tick, addRPC) => sendControls(addRPC),
    onError: ({ error }) => status.fail(error),
    // A repair starts a stopped runner again.
    onStateLoaded: () => status.recover(),
    development: import.meta.env.DEV,
  });
  const panel = import.meta.env.DEV ? new DebugPanel(runner) : undefined;
  const scene = await createScene(document.getElementById('scene')!, runner);
  if (inputProvider instanceof RelayInputProvider) showLobby(inputProvider.connection);

  let lastFrameMs = performance.now();
  runner.start();
  let frame = requestAnimationFrame(function onFrame(nowMs) {
    const elapsedMs = Math.max(0, nowMs - lastFrameMs);
    lastFrameMs = nowMs;
    try {
      runner.update(elapsedMs);
      scene.draw(elapsedMs);
      showScores(runner);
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

start(new RelayInputProvider(connect(savedName())));
