import { ECSRunner } from 'retick';
import { ConnectionError, RelayConnection, RelayInputProvider } from 'retick/client';
import { DebugPanel } from 'retick/debug';
import * as components from './game/gen/core.js';
import * as game from './game/index.js';
import { Camera } from './view/camera.js';
import { byId, createControls } from './view/controls.js';
import { Scene } from './view/scene.js';

declare global {
  interface Window {
    /** For poking at from the browser's console. */
    playground: { runner: ECSRunner; camera: Camera; components: typeof components };
  }
}

const query = new URLSearchParams(location.search);
const room = query.get('room') || undefined;
const spectator = room !== undefined && query.has('watch');

function showNotice(text: string, isFinal: boolean): void {
  byId('notice').hidden = text === '';
  byId('notice-text').textContent = text;
  byId('restart').hidden = !isFinal;
}

function showError(error: unknown): void {
  const isFull = error instanceof ConnectionError && error.reason === 'RoomFull' && !spectator;
  showNotice(isFull ? 'This room is full.' : error instanceof Error ? error.message : String(error), true);
  Object.assign(byId('watch'), { hidden: !isFull, href: `${location.search}&watch` });
}

function showFigures(runner: ECSRunner): void {
  const players = runner.get(components.Player).present.reduce((sum, present) => sum + present);
  const bodies = runner.get(components.Bodies).length;
  const waitTicks = runner.get(components.Yard).resetTick - runner.Simulation.tick;
  byId('figures').textContent = `${bodies} bodies, ${players} ${players === 1 ? 'player' : 'players'}`;
  byId('reset').classList.toggle('waiting', waitTicks > 0);
}

async function play(): Promise<void> {
  const connection = new RelayConnection({ serverUrl: location.pathname, room, spectator });
  // Otherwise the relay would keep the seat for the page's return.
  for (const link of document.links) link.onclick = () => connection.close();
  document.querySelector('footer')!.hidden = spectator;
  const camera = new Camera(document.querySelector('canvas')!);
  const runner = await ECSRunner.create({
    ...game,
    inputProvider: new RelayInputProvider(connection),
    drainInputs: createControls(camera),
    onError: ({ error }) => showError(error),
  });
  window.playground = { runner, camera, components };
  // The address is now the invite link, and a refresh comes back to the same seat.
  query.set('room', connection.room);
  history.replaceState(null, '', `?${query}`);
  showNotice('', false);
  connection.onChange.subscribe(() => {
    if (connection.error) showError(connection.error);
    else showNotice(connection.state === 'reconnecting' ? 'Reconnecting…' : '', false);
  });

  const scene = new Scene(runner, camera);
  let isReplaying = false;
  new DebugPanel(runner, {
    camera,
    replayView(replay) {
      const replayed = new Scene(replay, camera);
      isReplaying = true;
      return { draw: (elapsedMs) => replayed.draw(elapsedMs), dispose: () => (isReplaying = false) };
    },
  });
  let lastFrameMs = performance.now();
  runner.start();
  requestAnimationFrame(function drawFrame(nowMs) {
    requestAnimationFrame(drawFrame);
    const elapsedMs = nowMs - lastFrameMs;
    lastFrameMs = nowMs;
    runner.update(elapsedMs);
    if (!isReplaying) scene.draw(elapsedMs);
    showFigures(runner);
  });
}

play().catch(showError);
