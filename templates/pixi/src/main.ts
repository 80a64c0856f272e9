import { ECSRunner } from 'retick';
import { RelayInputProvider } from 'retick/client';
import { DebugPanel } from 'retick/debug';
import { TouchJoystick } from 'retick/pixi';
import { connect, describe } from './connect.js';
import { Dash } from './game/gen/core.js';
import * as game from './game/index.js';
import { sendControls } from './view/controls.js';
import { standingsOf } from './view/players.js';
import { createScene } from './view/scene.js';
import { Scoreboard } from './view/scoreboard.js';

const byId = (id: string): HTMLElement => document.getElementById(id)!;

function showError(error: unknown): void {
  console.error(error);
  byId('status').textContent = error instanceof Error ? error.message : String(error);
}

async function play(): Promise<void> {
  const connection = connect();
  connection.onStateChange.subscribe(() => (byId('status').textContent = describe(connection)));

  const thumb = new TouchJoystick(byId('scene'));
  const runner = await ECSRunner.create({
    ...game,
    inputProvider: new RelayInputProvider(connection),
    drainInputs: (_tick, addRPC) => sendControls(addRPC, thumb),
    onError: ({ error }) => showError(error),
    development: import.meta.env.DEV,
  });
  byId('dash').addEventListener('pointerdown', () => runner.addRPC(Dash, {}));
  if (import.meta.env.DEV) new DebugPanel(runner);

  const scene = await createScene(byId('scene'), runner);
  const scoreboard = new Scoreboard(byId('scores'));
  let lastFrameMs: number | undefined;
  runner.start();
  requestAnimationFrame(function onFrame(nowMs) {
    const elapsedMs = nowMs - (lastFrameMs ?? nowMs);
    lastFrameMs = nowMs;
    runner.update(elapsedMs);
    scene.draw(elapsedMs);
    scoreboard.show(standingsOf(runner));
    requestAnimationFrame(onFrame);
  });
}

play().catch(showError);
