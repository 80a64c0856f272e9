import { ECSRunner } from 'retick';
import { RelayConnection, RelayInputProvider } from 'retick/client';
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

const canvas = document.querySelector('canvas') as HTMLCanvasElement;
const status = document.querySelector('#status') as HTMLElement;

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
  const room = query.get('room') || 'swarm';
  const connection = new RelayConnection({ serverUrl: location.pathname, room });
  const inputProvider = new RelayInputProvider(connection);
  const runner = await ECSRunner.create({ ...game, inputProvider, drainInputs: createControls(canvas) });
  const renderer = new Renderer(canvas, runner, query.has('instanced'));
  window.swarm = { runner, renderer };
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
