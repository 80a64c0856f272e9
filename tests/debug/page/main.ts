// A player who paces and taps, with the panel. `?offline` plays alone.
import { ECSRunner } from 'retick';
import { RelayConnection, RelayInputProvider } from 'retick/client';
import { DebugPanel } from 'retick/debug';
import { gameWith, Move, Tap, Walker } from '../../client/game/game.js';

declare global {
  interface Window {
    debugged: { runner: ECSRunner; connection: RelayConnection; faults: number; presses: number };
  }
}

const query = new URLSearchParams(location.search);
const connection = new RelayConnection({
  serverUrl: `ws://${location.host}/relay`,
  room: query.get('room') ?? 'test',
});
const runner = await ECSRunner.create({
  ...gameWith((_tick, tally) => (tally.noise += window.debugged?.faults ?? 0)),
  inputProvider: query.has('offline') ? undefined : new RelayInputProvider(connection),
  drainInputs(tick, addRPC) {
    addRPC(Move, { x: tick % 40 < 20 ? 1 : -1 });
    if (tick % 4 === 0) addRPC(Tap, { count: tick });
  },
});
window.debugged = { runner, connection, faults: 0, presses: 0 };
window.addEventListener('pointerdown', () => window.debugged.presses++);
new DebugPanel(runner);

const context = document.querySelector('canvas')!.getContext('2d')!;
let lastMs = performance.now();
runner.start();
setInterval(() => {
  runner.update(-lastMs + (lastMs = performance.now()));
  context.clearRect(0, 0, 400, 200);
  context.fillStyle = '#fc6';
  runner.get(Walker).x.forEach((x, slot) => context.fillRect(200 + 15 * x, 10 + 24 * slot, 16, 16));
}, 16);
