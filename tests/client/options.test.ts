import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createHashReporter, ECSRunner, ReplayInputProvider, ReplayRecorder, verifyReplay } from 'retick';
import { RelayConnection, RelayInputProvider, ReplicaInputProvider } from 'retick/client';
import { simulateMatch, syncTest } from 'retick/testing';
import { game } from './game/game.js';

const serverUrl = 'ws://relay.invalid';
const connection = new RelayConnection({ serverUrl });
const runner = await ECSRunner.create(game);
const replay = new ReplayRecorder(runner).bytes();

const slips: [meant: string, misspelt: string, call: (options: never) => unknown][] = [
  ['spectator', 'spectater', (slip: object) => new RelayConnection({ serverUrl, ...slip })],
  ['mode', 'mod', (quickPlay) => new RelayConnection({ serverUrl, quickPlay })],
  ['latencyMs', 'latency', (conditions) => new RelayConnection({ serverUrl, conditions })],
  ['jitterMs', 'jitter', (slip) => connection.setConditions(slip)],
  ['inputDelay', 'inputdelay', (slip) => new RelayInputProvider(connection, slip)],
  ['max', 'mx', (inputDelay) => new RelayInputProvider(connection, { inputDelay })],
  ['maxMsPerFrame', 'maxMSPerFrame', (catchUp) => new RelayInputProvider(connection, { catchUp })],
  ['bufferTicks', 'bufferTick', (slip) => new ReplicaInputProvider(connection, slip)],
  ['maxBytes', 'maxByte', (slip) => new ReplayRecorder(runner, slip)],
  ['playerSlot', 'playerslot', (slip) => new ReplayInputProvider(replay, slip)],
  ['anyGameVersion', 'anyGameVersions', (slip) => verifyReplay(replay, game, slip)],
  ['inputProvider', 'inputProvder', (slip) => createHashReporter(runner, slip)],
  ['quietUntil', 'quietUntill', (slip) => runner.Simulation.loadState(runner.Simulation.exportState(), slip)],
  ['depth', 'deph', (slip) => ECSRunner.create({ ...game, syncTest: slip })],
  ['players', 'player', (slip: object) => syncTest({ game, ...slip })],
  ['roundTripMs', 'roundTrip', (slip: object) => simulateMatch({ game, ...slip })],
  ['spectator', 'spectators', (slip) => simulateMatch({ game, script: async (m) => void m.addClient(slip) })],
];

for (const [meant, misspelt, call] of slips) {
  test(`${misspelt} is refused, and ${meant} suggested`, () =>
    assert.rejects(async () => call({ [misspelt]: 1 } as never), {
      message: new RegExp(`"${misspelt}"\\. Did you mean "${meant}"`),
    }));
}
