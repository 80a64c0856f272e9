import { ECSRunner } from 'retick';
import { RelayConnection, RelayInputProvider } from 'retick/client';
import { DebugPanel } from 'retick/debug';
import { AwakeDrones, Beacons, Drones } from './game/gen/core.js';
import { game } from './game/index.js';
import { createControls } from './view/controls.js';
import { Renderer } from './view/renderer.js';

declare global {
  interface Window {
    /** For poking at from the browser's console. */
    swarm: { runner: ECSRunner; renderer: Renderer };
  }
}

const STATUS_INTERVAL_MS = 250;
const PLAYER_MARGIN_PIXELS = 60;

const canvas = document.querySelector('canvas') as HTMLCanvasElement;
const status = document.querySelector('#status') as HTMLElement;
const card = document.querySelector('details') as HTMLDetailsElement;
const watch = document.querySelector('#watch') as HTMLAnchorElement;

/** The player is always in the middle, so the card folds whenever the window leaves it no other place. */
function foldCardOverPlayer(): void {
  const { right, bottom } = card.getBoundingClientRect();
  if (right + PLAYER_MARGIN_PIXELS > innerWidth / 2 && bottom + PLAYER_MARGIN_PIXELS > innerHeight / 2)
    card.open = false;
}

function describe(runner: ECSRunner, renderer: Renderer, connection: RelayConnection): string {
  const { tick, stats, failure } = runner.Simulation;
  if (failure) return `${failure.system} failed: ${String(failure.error)}`;
  if (connection.error) return connection.error.message;
  const { bytes, ranges } = renderer.upload;
  return [
    `${runner.get(AwakeDrones).length.toLocaleString('en')} of ${runner.get(Drones).length.toLocaleString('en')} drones awake`,
    `Players: ${runner.get(Beacons).length} (${connection.state})`,
    `Tick ${tick}, rollbacks: ${stats.rollbacks}`,
    `Last upload: ${Math.ceil(bytes / 1024)} KiB in ${ranges} writes`,
    renderer.primitive === 'points' ? 'No GPU, so drawn as points' : 'Drawn by instancing',
  ].join('\n');
}

async function play(): Promise<void> {
  const query = new URLSearchParams(location.search);
  const room = query.get('room') || undefined;
  const spectator = room !== undefined && query.has('watch');
  const connection = new RelayConnection({ serverUrl: location.pathname, room, spectator });
  connection.onChange.subscribe(() => {
    card.open ||= connection.error !== undefined;
    watch.hidden = spectator || connection.error?.reason !== 'RoomFull';
    watch.href = `${location.search}&watch`;
  });
  // Otherwise the relay would keep the seat for the page's return.
  for (const link of document.links) link.onclick = () => connection.close();
  const inputProvider = new RelayInputProvider(connection);
  const runner = await ECSRunner.create({ ...game, inputProvider, drainInputs: createControls(canvas) });
  const renderer = new Renderer(canvas, runner, query.has('instanced'));
  window.swarm = { runner, renderer };
  query.set('room', connection.room);
  history.replaceState(null, '', `?${query}`);
  // A replay's checkpoints of 50,000 drones would soon fill the memory.
  new DebugPanel(runner, { recordReplay: false });
  status.textContent = describe(runner, renderer, connection);
  foldCardOverPlayer();
  window.addEventListener('resize', foldCardOverPlayer);
  canvas.addEventListener('wheel', ({ deltaY }) => renderer.zoom(Math.exp(deltaY / 1000)), { passive: true });
  setInterval(() => (status.textContent = describe(runner, renderer, connection)), STATUS_INTERVAL_MS);

  let lastFrameMs = performance.now();
  const drawFrame = (nowMs: number): void => {
    requestAnimationFrame(drawFrame);
    runner.update(nowMs - lastFrameMs);
    lastFrameMs = nowMs;
    renderer.draw();
  };
  runner.start();
  requestAnimationFrame(drawFrame);
}

play().catch(
  (error: unknown) => (status.textContent = error instanceof Error ? error.message : String(error)),
);
