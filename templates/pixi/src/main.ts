import { ECSRunner } from 'retick';
import { RelayInputProvider } from 'retick/client';
import { DebugPanel } from 'retick/debug';
import { TouchJoystick } from 'retick/pixi';
import { connect, describe, isOver } from './connect.js';
import { Dash } from './game/gen/core.js';
import * as game from './game/index.js';
import { sendControls } from './view/controls.js';
import { standingsOf } from './view/players.js';
import { createScene } from './view/scene.js';
import { Scoreboard } from './view/scoreboard.js';

const byId = (id: string): HTMLElement => document.getElementById(id)!;

let hasFailed = false;

function showStatus(text: string, offersRestart: boolean): void {
  if (hasFailed) return;
  byId('status').textContent = text;
  byId('restart').hidden = !offersRestart;
}

function showError(error: unknown): void {
  console.error(error);
  showStatus(error instanceof Error ? error.message : String(error), true);
  hasFailed = true;
}

async function play(): Promise<void> {
  const connection = connect();
  const inputProvider = new RelayInputProvider(connection);
  const showConnection = (): void => showStatus(describe(inputProvider), isOver(connection));
  connection.onChange.subscribe(showConnection);
  inputProvider.onPaceChange.subscribe(showConnection);

  const thumb = new TouchJoystick(byId('scene'));
  const runner = await ECSRunner.create({
    ...game,
    inputProvider,
    drainInputs: (_tick, addRPC) => sendControls(addRPC, thumb),
    onError: ({ error }) => showError(error),
    // A repair starts a stopped runner again.
    onStateLoaded() {
      hasFailed = false;
      showConnection();
    },
    development: import.meta.env.DEV,
  });
  byId('dash').addEventListener('pointerdown', () => runner.addRPC(Dash, {}));
  if (import.meta.env.DEV) new DebugPanel(runner);

  const scene = await createScene(byId('scene'), runner);
  const scoreboard = new Scoreboard(byId('scores'));
  let lastFrameMs = performance.now();
  runner.start();
  requestAnimationFrame(function onFrame(nowMs) {
    const elapsedMs = nowMs - lastFrameMs;
    lastFrameMs = nowMs;
    runner.update(elapsedMs);
    scene.draw(elapsedMs);
    scoreboard.show(standingsOf(runner));
    requestAnimationFrame(onFrame);
  });
}

play().catch(showError);
