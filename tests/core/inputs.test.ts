import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  AbstractInputProvider,
  Control,
  InputCodec,
  LocalInputProvider,
  SERVER_SLOT,
  type InputClass,
} from 'retick';
import { Fire, Move, PlayerJoined, Push, schema } from './gen/core.js';
import { localGame, manualGame, system } from './harness.js';

/** A system that keeps a copy of each tick's inputs of one kind. */
function recorder<Data extends object>(Kind: InputClass<Data>) {
  const ticks: (Data & { from: number })[][] = [];
  const Recorder = system((tick, runner) => {
    const rpcs = runner.get(AbstractInputProvider).collectTickRPCs(tick, Kind);
    ticks[tick] = rpcs.map(({ meta, data }) => ({ ...structuredClone(data), from: meta.playerSlot }));
  });
  return { ticks, systems: [Recorder] };
}

test('drainInputs runs once for each tick, at any frame rate', async () => {
  for (const hertz of [30, 60, 144]) {
    const drained: number[] = [];
    const { runner } = await localGame({ drainInputs: (tick) => void drained.push(tick) });
    for (let frame = 0; frame < hertz * 10; frame++) runner.update(1000 / hertz);
    assert.deepEqual(
      drained,
      Array.from({ length: 600 }, (_, index) => index + 1),
    );
  }
});

test('a local input counts on its own tick, and the object may be reused', async () => {
  const { ticks, systems } = recorder(Push);
  const push = { force: 0 };
  const { runner, simulation } = await localGame({
    systems,
    drainInputs(tick, addRPC) {
      for (push.force = 1; push.force <= tick; push.force++) addRPC(Push, push);
    },
  });
  runner.step(2);
  assert.deepEqual(
    ticks[2],
    [1, 2].map((force) => ({ force, from: 0 })),
  );
  assert.equal(simulation.verifiedTick, 2);
});

test('inputs are sanitised: not finite becomes zero, and then the range applies', async () => {
  const codec = await InputCodec.create(schema);
  const through = <Data extends object>(Kind: InputClass<Data>, data: object) =>
    codec.decode(codec.typeOf(Kind), codec.encode(codec.typeOf(Kind), data));
  for (const [x, expected] of [
    [NaN, 0],
    [Infinity, 0],
    [-0, 0],
    [-7, -1],
    [1e300, 1],
    [0.5, 0.5],
  ]) {
    assert.deepEqual(through(Move, { x, running: 'yes' }), { x: expected, running: true });
  }
  assert.deepEqual(through(Fire, { power: 300, angle: 1e300 }), { power: 100, angle: 0, target: -1 });
  assert.equal(through(Fire, { power: NaN }).power, 1);
  assert.throws(() => codec.decode(codec.typeOf(Push), new Uint8Array(3)), { code: 'BadInput' });
});

test('hostile bytes are sanitised by the receiver', async () => {
  const { ticks, systems } = recorder(Move);
  const { runner, provider, simulation } = await manualGame({ systems });
  provider.join(1, 0);
  const type = simulation.codec.typeOf(Move);
  simulation.addInput({ tick: 1, slot: 0, type, seq: 1, payload: Uint8Array.of(255, 255, 255, 255, 7) });
  runner.step();
  assert.deepEqual(ticks[1], [{ x: 0, running: true, from: 0 }]);
  assert.deepEqual(simulation.inputsAt(1)[0].payload, Uint8Array.of(0, 0, 0, 0, 1));
  for (const bad of [{ slot: 8 }, { slot: SERVER_SLOT }, { type: 99 }, { payload: new Uint8Array(50_000) }]) {
    const entry = { tick: 2, slot: 0, type, seq: 2, payload: new Uint8Array(5), ...bad };
    assert.throws(() => simulation.addInput(entry), { code: 'BadInput' });
  }
});

test('inputs are ordered by slot and sequence, whatever their arrival', async () => {
  const { ticks, systems } = recorder(Push);
  const { runner, simulation } = await manualGame({ systems });
  const type = simulation.codec.typeOf(Push);
  for (const [slot, seq] of [
    [SERVER_SLOT, 1],
    [1, 9],
    [0, 2 ** 32 - 1],
    [1, 3],
    [0, 4],
    [1, 3],
  ]) {
    simulation.addInput({
      tick: 1,
      slot,
      type,
      seq,
      payload: simulation.codec.encode(type, { force: seq % 10 }),
    });
  }
  runner.step();
  assert.deepEqual(
    ticks[1].map(({ from, force }) => [from, force]),
    [
      [0, 4],
      [0, 5],
      [1, 3],
      [1, 9],
      [SERVER_SLOT, 1],
    ],
  );
});

test('a held input has one entry for each present player, and lasts until it changes', async () => {
  const { ticks, systems } = recorder(Move);
  const { runner, provider } = await manualGame({ systems });
  provider.join(1, 0);
  provider.send(1, 0, Move, { x: 1 });
  provider.send(1, 2, Move, { x: 1 });
  provider.join(2, 2);
  provider.send(3, 2, Move, { x: -1 });
  provider.send(3, 2, Move, { x: 0.5 });
  provider.control(4, 0, Control.Release);
  provider.control(5, 2, Control.Leave);
  provider.join(6, 2);
  runner.step(6);
  assert.deepEqual(
    ticks.slice(1).map((rpcs) => rpcs.map(({ from, x }) => `${from}:${x}`).join(' ')),
    ['0:1', '0:1 2:0', '0:1 2:0.5', '0:0 2:0.5', '0:0', '0:0 2:0'],
  );
});

test('only a wrong prediction causes a rollback', async () => {
  const { runner, provider, simulation } = await manualGame();
  provider.join(1, 0);
  provider.send(1, 0, Move, { x: 1 });
  const push = provider.send(2, 0, Push, { force: 1 });
  runner.step(10);
  simulation.addInput(push);
  simulation.removeInput(provider.send(4, 0, Move, { x: -1 }));
  provider.send(5, 0, Move, { x: 1 });
  provider.send(11, 0, Push, {});
  simulation.reconcile();
  assert.equal(simulation.stats.rollbacks, 0);
  provider.send(7, 0, Move, { x: 0 });
  simulation.reconcile();
  assert.deepEqual({ ...simulation.stats }, { rollbacks: 1, resimulatedTicks: 4, lastRollbackDepth: 4 });
});

test('an entity in an input travels as a handle', async () => {
  const { ticks, systems } = recorder(Fire);
  const { runner, provider, entities } = await manualGame({ systems });
  const target = entities.createEntity();
  for (const tick of [1, 3]) provider.send(tick, 0, Fire, { target });
  runner.step(1);
  entities.removeEntity(target);
  runner.step(1);
  assert.equal(entities.createEntity(), target);
  runner.step(1);
  assert.deepEqual([ticks[1][0].target, ticks[3][0].target], [target, -1]);
});

test('the local player joins on tick 1, and only the server sends server events', async () => {
  const { ticks, systems } = recorder(PlayerJoined);
  const inputProvider = new LocalInputProvider();
  const { runner } = await localGame({ systems, inputProvider });
  runner.step(2);
  inputProvider.emitServerEvent(PlayerJoined, { slot: 3, playerId: [7] });
  runner.step(2);
  assert.deepEqual(
    ticks.slice(1).map((rpcs) => rpcs.map(({ slot, from, playerId }) => [slot, from, playerId[0]])),
    [[[0, SERVER_SLOT, 0]], [], [[3, SERVER_SLOT, 7]], []],
  );
  assert.throws(() => runner.addRPC(PlayerJoined, {}), { code: 'ServerOnly' });
  assert.throws(() => inputProvider.collectTickRPCs(5, Push), { code: 'WrongTick' });
});

test('the log refuses sealed ticks and has a limit', async () => {
  const { provider, simulation } = await manualGame({ config: { inputCapacity: 16 } });
  simulation.seal(1);
  assert.throws(() => provider.send(1, 0, Push, {}), { code: 'InputTooOld' });
  while (simulation.inputRoom > 0) provider.send(2, 0, Push, {});
  assert.throws(() => provider.send(2, 0, Push, {}), { code: 'InputLogFull' });
});

test('a second local player joins, holds and taps on the same tick as the first, and leaves', async () => {
  const [joins, moves, pushes] = [recorder(PlayerJoined), recorder(Move), recorder(Push)];
  const inputProvider = new LocalInputProvider();
  assert.throws(() => inputProvider.addPlayer(), /once the runner has been created/);
  const { runner } = await localGame({
    inputProvider,
    systems: [joins, moves, pushes].flatMap(({ systems }) => systems),
    config: { maxPlayers: 2 },
    drainInputs(tick, addRPC) {
      second.addRPC(Push, { force: -tick });
      addRPC(Push, { force: tick });
    },
  });
  const second = inputProvider.addPlayer();
  assert.throws(() => inputProvider.addPlayer(), /All 2 slots are taken/);
  assert.throws(() => second.addRPC(PlayerJoined, {}), /Only the server sends/);
  second.addRPC(Move, { x: 9 });
  runner.step(2);
  second.leave();
  runner.step();
  assert.equal(inputProvider.addPlayer().slot, 1);
  runner.step();

  const each = <Data>(ticks: Data[][], pick: (data: Data) => number): number[][] =>
    ticks.slice(1).map((inputs) => inputs.map(pick));
  assert.deepEqual(
    each(joins.ticks, ({ slot }) => slot),
    [[0, 1], [], [], [1]],
  );
  assert.deepEqual(
    each(moves.ticks, ({ x }) => x),
    [[0, 1], [0, 1], [0], [0, 0]],
  );
  assert.deepEqual(
    each(pushes.ticks, ({ force }) => force),
    [[1, -1], [2, -2], [3], [4]],
  );
});
