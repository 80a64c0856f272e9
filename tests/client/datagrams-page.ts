/** Joins the relay that the address names, taps 1, 2, 3… and keeps every hash that it verifies. */
import { ECSRunner } from 'retick';
import { RelayConnection, RelayInputProvider } from 'retick/client';
import { game, Move, Tap, Walker } from './game/game.js';

const connection = new RelayConnection({ serverUrl: location.hash.slice(1), room: 'lossy' });
const provider = new RelayInputProvider(connection);
const own = { taps: 0, tapping: true };
const runner = await ECSRunner.create({
  ...game,
  inputProvider: provider,
  drainInputs(tick, addRPC) {
    addRPC(Move, { x: tick % 40 < 20 ? 1 : -0.5 });
    if (own.tapping && tick % 3 === 0) addRPC(Tap, { count: ++own.taps });
  },
});
const hashes: Record<number, string> = {};
runner.Simulation.onVerified.subscribe((tick) => (hashes[tick] = runner.Simulation.hashAt(tick)));

const player = { connection, provider, runner, own, hashes, walker: runner.get(Walker) };
declare global {
  interface Window {
    player: typeof player;
  }
}
window.player = player;

runner.start();
let lastFrameMs = performance.now();
requestAnimationFrame(function onFrame(nowMs) {
  runner.update(nowMs - lastFrameMs);
  lastFrameMs = nowMs;
  requestAnimationFrame(onFrame);
});
