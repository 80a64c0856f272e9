import type { ECSRunner } from 'retick';
import { RelayConnection, ReplicaInputProvider } from 'retick/client';
import { DebugPanel } from 'retick/debug';
import * as components from './game/gen/core.js';
import { predictedSystems as systems } from './game/predicted.js';
import { config } from './game/rules.js';
import { ChartStore } from './view/chart-store.js';
import { createControls } from './view/controls.js';
import { byId, Hud, showNotice } from './view/hud.js';
import { Scene } from './view/scene.js';

declare global {
  interface Window {
    /** For poking at from the browser's console. What is out of sight is not here to find. */
    fog: { runner: ECSRunner; connection: RelayConnection; components: typeof components };
  }
}

const drainInputs = createControls(byId('surface'), byId('dim'), byId('spark'));

/** Plays one match, and gives the connection to its rematch. */
async function play(connection: RelayConnection): Promise<RelayConnection> {
  // Otherwise the relay would keep the seat for the page's return.
  for (const link of document.links) link.onclick = () => connection.close();
  const inputProvider = new ReplicaInputProvider(connection);
  const runner = await components.createRunner({ config, systems, inputProvider, drainInputs });
  window.fog = { runner, connection, components };
  // The address is now the invite link, and a refresh comes back to the same seat.
  history.replaceState(null, '', `?${new URLSearchParams({ room: connection.room })}`);

  const scene = new Scene(runner, byId('world'), byId('map'));
  const store = new ChartStore(scene.chart, `${connection.room} ${connection.playerId}`);
  const hud = new Hud(runner, connection);
  const panel = new DebugPanel(runner);
  let lastFrameMs = performance.now();
  let frame = requestAnimationFrame(function drawFrame(nowMs) {
    frame = requestAnimationFrame(drawFrame);
    const elapsedMs = nowMs - lastFrameMs;
    lastFrameMs = nowMs;
    runner.update(elapsedMs);
    scene.draw(nowMs, elapsedMs);
    hud.update(nowMs);
  });
  runner.start();

  await new Promise((resolve) => (byId('again').onclick = resolve));
  try {
    return await connection.rematch();
  } finally {
    cancelAnimationFrame(frame);
    store.discard();
    panel.dispose();
    runner.dispose();
  }
}

async function playForEver(): Promise<never> {
  const room = new URLSearchParams(location.search).get('room') || undefined;
  let connection = new RelayConnection({ serverUrl: location.pathname, room });
  for (;;) connection = await play(connection);
}

playForEver().catch((error: unknown) =>
  showNotice(error instanceof Error ? error.message : String(error), 'restart'),
);
