import assert from 'node:assert/strict';
import { test } from 'node:test';
import { type AnyComponent, ECSRunner, type GameModule, Replay, ReplayRecorder, verifyReplay } from 'retick';
import { RelevanceSet, Snapshot } from 'retick/replication';
import type { RoomContext, RoomHooks } from 'retick/server';
import { simulateMatch, type VirtualMatch } from 'retick/testing';
import { countingTaps, game, gameWith, holdRight, Tally, Walker } from '../client/game/game.js';
import { resumedAt } from '../client/game/resumed.js';
import { scenario } from '../client/scenario.js';
import { createResumedGame } from '../replication/resumed-game.js';
import { importGenerated } from '../support/generated.js';

/** A world whose `noise` is 77. */
async function snapshotAt(tick: number): Promise<Uint8Array> {
  const runner = await ECSRunner.create({ ...game, setup: (fresh) => (fresh.get(Tally).noise = 77) });
  runner.step(tick);
  return Snapshot.capture(runner).bytes;
}

/** Plays until the script gives a save. */
async function saveOf(
  options: Parameters<typeof scenario>[0],
  script: (match: VirtualMatch, room: () => RoomContext) => Promise<Uint8Array>,
): Promise<Uint8Array> {
  let [context, save] = [] as unknown as [RoomContext, Uint8Array];
  const hooks: RoomHooks = { ...options.hooks, onRoomCreated: (ctx) => (context = ctx) };
  await scenario({ ...options, hooks }, async (match) => void (save = await script(match, () => context)));
  return save;
}

test('a snapshot that only its owner restores is lost to the guest who came first', async () => {
  const saved = new Snapshot(await snapshotAt(0));
  const script = async (match: VirtualMatch): Promise<void> => {
    await match.join();
    const owner = await match.join({ game: { ...game, setup: (runner) => saved.restore(runner) } });
    await match.runUntil(() => owner.provider.stats.repairs > 0);
    assert.equal(owner.runner.get(Tally).noise, 0);
  };
  await simulateMatch({ game, script, throwOnFailure: false });
});

for (const [tick, referee] of [
  [0, false],
  [312, false],
  [312, true],
] as const) {
  test(`everyone starts from a hook's snapshot of tick ${tick}${referee ? ', with a referee' : ''}`, async () => {
    const snapshot = await snapshotAt(tick);
    const results: number[] = [];
    const hooks: RoomHooks = { onRoomLoad: () => snapshot, onMatchStart: (ctx) => results.push(ctx.tick) };
    // Its setup leaves a later tick than either snapshot's.
    const played = await resumedAt(330);
    await scenario({ game: played, hooks, referee }, async (match) => {
      const guest = await match.join();
      const recorder = new ReplayRecorder(guest.runner, { hashIntervalTicks: 10 });
      const clients = [guest, await match.join(), await match.join({ spectator: true })];
      if (referee) await match.join({ replica: true });
      await match.run(1500);
      for (const { runner, provider } of clients)
        assert.deepEqual([runner.get(Tally).noise, provider.stats.repairs], [77 + Number(tick > 0), 0]);
      const verdict = await verifyReplay(recorder.bytes(), played);
      assert.deepEqual([verdict.ok, verdict.hashes > 5, results], [true, true, [tick]]);
    });
  });
}

for (const [name, checkpointIntervalTicks] of [
  ['a checkpoint', 40],
  ['no checkpoint yet', 6000],
] as const) {
  test(`a save with ${name} holds every sealed input, though its last player vanished`, async () => {
    const room = { checkpointIntervalTicks };
    let walked = 0;
    const save = await saveOf({ room, inputs: holdRight }, async (match, ctx) => {
      const { inputs } = countingTaps(5);
      await match.join();
      const tapper = await match.join({ inputs });
      await match.run(2000);
      tapper.drop(3000, { silent: true });
      await match.run(100);
      ctx().data.notes = new Map([['round', 3]]);
      walked = match.log.filter(({ slot, payload }) => slot === 1 && payload.length > 0).length;
      return ctx().save();
    });
    assert.equal(Replay.parse(save).checkpoints.length, checkpointIntervalTicks === 40 ? 1 : 0);
    const end = await verifyReplay(save, game);

    const seen: unknown[] = [];
    const hooks: RoomHooks = {
      onRoomLoad: () => Promise.resolve(save),
      onRoomCreated: (ctx) => seen.push(ctx.restored, ctx.data.notes),
    };
    const hashes = new Map<number, string>();
    const onRunner = ({ Simulation }: ECSRunner): unknown =>
      Simulation.onVerified.subscribe((tick) => hashes.set(tick, Simulation.hashAt(tick)));
    await scenario(
      { hooks, seed: 9, room: { readyBarrier: true }, inputs: () => undefined },
      async (match) => {
        const { runner } = await match.join({ onRunner });
        await match.run(2000);
        assert.ok(walked > 10);
        assert.deepEqual([hashes.get(end.tick), runner.get(Walker).taps[1]], [end.hash, walked]);
        assert.deepEqual(
          [0, 1].map((slot) => runner.Simulation.isPresent(slot)),
          [true, false],
        );
        assert.deepEqual(seen, [true, new Map([['round', 3]])]);
      },
    );
  });
}

test("a save does not take the word of the one player who is awake, even when the room's checkpoint does", async () => {
  let context!: RoomContext;
  let save!: Uint8Array;
  const cheat = gameWith((_tick, tally) => (tally.noise = 666));
  await simulateMatch({
    game,
    throwOnFailure: false,
    hooks: { onRoomCreated: (ctx) => (context = ctx) },
    room: { fps: 2, checkpointIntervalTicks: 10 },
    frameRate: 4,
    inputs: () => undefined,
    async script(match) {
      const honest = [await match.join(), await match.join()];
      await match.runUntil(() => match.relay.room?.checkpoint !== undefined);
      const agreedTick = match.relay.room?.checkpoint?.tick;
      for (const client of honest) client.hide(340_000);
      await match.join({ game: cheat });
      await match.runUntil(() => match.relay.room?.checkpoint?.tick !== agreedTick, 335_000);
      save = context.save();
    },
  });
  const hooks = { onRoomLoad: () => save };
  await scenario({ hooks }, async (match) => {
    const { runner } = await match.join();
    await match.run(500);
    assert.deepEqual([runner.get(Tally).noise, runner.get(Tally).joins], [0, 4]);
  });
});

test("with a referee, a save is the referee's world, and a replica can open it", async () => {
  let context!: RoomContext;
  let save!: Uint8Array;
  await simulateMatch({
    game,
    referee: true,
    throwOnFailure: false,
    hooks: { onRoomCreated: (ctx) => (context = ctx) },
    room: { checkpointIntervalTicks: 20 },
    async script(match) {
      await match.join({ game: gameWith((_tick, tally) => (tally.noise = 666)) });
      await match.run(900);
      save = context.save();
    },
  });
  assert.equal(Replay.parse(save).checkpoints.length, 1);
  await scenario({ referee: true, hooks: { onRoomLoad: () => save } }, async (match) => {
    const replica = await match.join({ replica: true });
    assert.ok(replica.runner.Simulation.tick >= Replay.parse(save).lastTick);
    const { runner } = await match.join();
    await match.run(500);
    assert.deepEqual([runner.get(Tally).noise, runner.get(Tally).joins], [0, 3]);
  });
});

test('what cannot be loaded keeps the room shut, and says why', async () => {
  const snapshot = await snapshotAt(5);
  const other = await importGenerated<GameModule>('singletons: { Purse: { gold: uint8 } }');
  const foreign = Snapshot.capture(
    await ECSRunner.create({ schema: other.schema, systems: [], config: game.config }),
  ).bytes;
  const runner = await ECSRunner.create(game);
  const cases: [() => unknown, RegExp][] = [
    [() => snapshot.map((byte, at) => (at === 60 ? byte ^ 1 : byte)), /cannot be loaded.*snapshot/],
    [() => Snapshot.capture(runner, { relevant: new RelevanceSet(runner, []) }).bytes, /part of a world/],
    [() => foreign, /Purse: the schema has no place/],
    [() => new Uint8Array(9001), /9001 bytes, and limits.saveBytes is 9000/],
    [() => new Uint8Array(0), /not a Retick replay/],
    [() => null, /could not load/],
    [() => Promise.reject(new Error('No database')), /could not load/],
  ];
  for (const [onRoomLoad, message] of cases) {
    const hooks = { onRoomLoad } as RoomHooks;
    await scenario({ hooks, limits: { saveBytes: 9000 } }, (match) =>
      assert.rejects(match.join(), { reason: 'Refused', message }),
    );
  }
});

test('cursors come back with a snapshot, and other cursors need $heap in dropped', async () => {
  const sower = await createResumedGame();
  const first = await ECSRunner.create(sower);
  const onRoomLoad = (): Uint8Array => Snapshot.capture(first).bytes;
  const bare = { ...sower, setup: undefined };
  await scenario({ game: bare, hooks: { onRoomLoad }, room: { fps: 2 } }, async (match) => {
    const { Simulation } = (await match.join()).runner;
    assert.equal(Simulation.hashAt(7), first.Simulation.hashAt(7));
  });

  class Watcher {
    static readonly inject = (sower.systems[0] as unknown as { inject: never[] }).inject;
    constructor(_entities: unknown, seed: AnyComponent) {
      seed.tracks();
    }

    update(): void {}
  }
  const changed = { ...bare, systems: [...sower.systems, Watcher] };
  await scenario(
    { game: changed, hooks: { onRoomLoad }, room: { fps: 2, dropped: ['$heap'] } },
    async (match) => {
      assert.equal((await match.join()).runner.Simulation.tick, 7);
    },
  );
  await scenario({ game: changed, hooks: { onRoomLoad }, referee: true, throwOnFailure: false }, (match) =>
    assert.rejects(match.join({ replica: true }), /The referee cannot load/),
  ).catch((error: Error) => assert.match(error.message, /Cannot load the state/));
  const script = async (match: VirtualMatch): Promise<void> => void (await match.join());
  await assert.rejects(
    simulateMatch({ game: changed, hooks: { onRoomLoad }, script }),
    /Cannot load the state|could not be loaded/,
  );
});

/** The second of two players stays on alone, and writes to its state. Gives the save after `aloneMs`. */
async function saveOfLoneWriter(hasCompany: boolean, aloneMs: number): Promise<Uint8Array> {
  let [context, save] = [] as unknown as [RoomContext, Uint8Array];
  let writes = false;
  await simulateMatch({
    game: gameWith((_tick, tally) => writes && (tally.noise = 666)),
    throwOnFailure: false,
    hooks: { onRoomLoad: () => undefined, onRoomCreated: (ctx) => (context = ctx) },
    room: { fps: 1, checkpointIntervalTicks: 10 },
    frameRate: 2,
    datagrams: false,
    inputs: () => undefined,
    async script(match) {
      const other = hasCompany ? await match.join() : undefined;
      await match.join();
      await match.run(15_000);
      other?.leave();
      writes = true;
      await match.run(aloneMs);
      save = context.save();
    },
  });
  return save;
}

async function tallyOf(save: Uint8Array, gameVersion?: string): Promise<number[]> {
  const tally: number[] = [];
  const config = { ...game.config, gameVersion };
  const options = { game: { ...game, config }, room: { gameVersion }, hooks: { onRoomLoad: () => save } };
  await scenario(options, async (match) => {
    const { runner } = await match.join();
    await match.run(3000);
    tally.push(runner.get(Tally).noise, runner.get(Tally).joins);
  });
  return tally;
}

test('the last player in a shared world does not decide its save, which still has every tick', async () => {
  for (const aloneMs of [60_000, 400_000]) {
    const save = await saveOfLoneWriter(true, aloneMs);
    const { firstTick, lastTick } = Replay.parse(save);
    assert.deepEqual([firstTick, lastTick >= aloneMs / 1000], [10, true]);
    assert.deepEqual(await tallyOf(save), [0, 3]);
    // New rules must not play those ticks again.
    assert.deepEqual(await tallyOf(save, 'v2'), [666, 3]);
  }
});

test('a player decides a world that has been only its own, and any after half an hour alone', async () => {
  assert.deepEqual(await tallyOf(await saveOfLoneWriter(false, 30_000)), [666, 2]);
  assert.ok(Replay.parse(await saveOfLoneWriter(true, 1_830_000)).firstTick > 1800);
});
