import { ECSRunner, type AddRPC } from 'retick';
import { RelayConnection, RelayInputProvider } from 'retick/client';
import { Controls, Match, Transform } from '../game/gen/core.js';
import * as game from '../game/index.js';
import { AIM_STEPS, STICK_STEPS } from '../game/rules.js';
import { Seats } from '../game/seats.js';
import { SERVER_URL } from './address.js';

export const GUEST_LATENCY_MS = 150;
const TURN_TICKS = 20;
const FRAME_MS = 16;

/** Makes for the crown on a course that nobody can predict, so each turn costs the others a rollback. */
function weave(runner: ECSRunner, addRPC: AddRPC): void {
  const ship = runner.get(Seats).shipOf(runner.InputProviderInstance.playerSlot);
  if (ship < 0) return;
  const { x, y } = runner.get(Transform).unsafe;
  const { crownPad } = runner.get(Match);
  const toCrown = Math.atan2(y[crownPad] - y[ship], x[crownPad] - x[ship]);
  const course = toCrown + (Math.random() - 0.5) * 3;
  addRPC(Controls, {
    moveX: Math.round(Math.cos(course) * STICK_STEPS),
    moveY: Math.round(Math.sin(course) * STICK_STEPS),
    aim: Math.round((toCrown / (2 * Math.PI) + 1) * AIM_STEPS) % AIM_STEPS,
    fire: Math.random() < 0.5,
  });
}

/**
 * A second client in this page, for a visitor who has nobody to play with. Unlike a bot, it has its own
 * connection and its own world. With no `room` it opens one. It gives that room once it is playing there.
 */
export async function addGuest(room?: string): Promise<string> {
  const connection = new RelayConnection({
    serverUrl: SERVER_URL,
    room,
    create: room === undefined,
    resume: false,
    properties: { name: 'Guest' },
    conditions: { latencyMs: GUEST_LATENCY_MS },
  });
  const runner = await ECSRunner.create({ ...game, inputProvider: new RelayInputProvider(connection) });
  runner.start();
  let lastMs = performance.now();
  const timer = setInterval(() => {
    const elapsedMs = performance.now() - lastMs;
    lastMs += elapsedMs;
    runner.update(elapsedMs);
  }, FRAME_MS);
  const leave = (): void => {
    clearInterval(timer);
    runner.dispose();
  };
  window.addEventListener('pagehide', leave);

  return new Promise((resolve, reject) => {
    runner.drainInputs = (tick, addRPC) => {
      if (runner.get(Seats).shipOf(connection.playerSlot) >= 0) resolve(connection.room);
      if (tick % TURN_TICKS === 0) weave(runner, addRPC);
    };
    connection.onStateChange.subscribe((state) => {
      if (state !== 'ended' && state !== 'closed') return;
      reject(connection.error ?? new Error('The match has ended.'));
      // A rematch would wait for its vote.
      queueMicrotask(leave);
    });
  });
}
