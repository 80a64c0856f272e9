import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import {
  AbstractInputProvider,
  BotInputs,
  Control,
  ECSRunner,
  LocalInputProvider,
  ReplayRecorder,
  type SystemClass,
  verifyReplay,
} from 'retick';
import { Snapshot } from 'retick/replication';
import { simulateMatch, syncTest } from 'retick/testing';
import { importGenerated } from '../support/generated.js';
import { game, gameWithBots } from './game.js';
import { createRunner, Move, Player, PlayerJoined, Shoot } from './gen/core.js';

const { config } = game;

function botThat(act: (bots: BotInputs, tick: number) => unknown): SystemClass {
  return class Bot {
    static readonly inject = [BotInputs];
    constructor(private readonly bots: BotInputs) {}

    update(tick: number): void {
      act(this.bots, tick);
    }
  };
}

/** What a system would collect on the runner's tick. */
function seen(runner: ECSRunner): string {
  const inputs = runner.get(AbstractInputProvider);
  const { tick } = runner.Simulation;
  return [
    ...inputs.collectTickRPCs(tick, Move).map(({ meta, data }) => `${meta.playerSlot} moves ${data.x}`),
    ...inputs.collectTickRPCs(tick, Shoot).map(({ meta, data }) => `${meta.playerSlot} shoots ${data.power}`),
  ].join(', ');
}

test("a bot's inputs arrive on the next tick, sanitised and among the players', until it gives way", async () => {
  const Bot = botThat((bots, tick) => {
    if (tick === 2) {
      bots.addRPC(3, Shoot, { power: 200 });
      bots.addRPC(1, Shoot, { power: 2 });
      bots.addRPC(1, Move, { x: NaN });
      bots.addRPC(1, Move, { x: -7 });
      bots.addRPC(1, Shoot, { power: 1 });
    }
    if (tick === 4) bots.addRPC(1, Shoot, { power: 5 });
    if (tick === 4) bots.release(3);
  });
  const inputProvider = new LocalInputProvider();
  const runner = await createRunner({ systems: [Bot], config, inputProvider, development: true });
  const next = (): string => (runner.step(), seen(runner));
  const [first, second] = [inputProvider.addPlayer(), inputProvider.addPlayer()];
  first.leave();
  runner.step();
  assert.equal(next(), '0 moves 0, 2 moves 0');
  second.addRPC(Shoot, { power: 4 });
  assert.equal(
    next(),
    '0 moves 0, 1 moves -1, 2 moves 0, 3 moves 0, 1 shoots 2, 1 shoots 1, 2 shoots 4, 3 shoots 9',
  );
  assert.equal(next(), '0 moves 0, 1 moves -1, 2 moves 0, 3 moves 0');
  inputProvider.addPlayer();
  assert.equal(next(), '0 moves 0, 1 moves 0, 2 moves 0');
  assert.deepEqual([runner.get(BotInputs).drives(1), runner.get(BotInputs).seatOf(1)], [false, 'playing']);
});

test('what a bot cannot do is refused with the cause', async () => {
  const cases: [(bots: BotInputs) => unknown, RegExp][] = [
    [(bots) => bots.addRPC(0, Shoot), /slot 0, whose player is playing/],
    [(bots) => bots.addRPC(4, Shoot), /no slot 4/],
    [(bots) => bots.release(-1), /no slot -1/],
    [(bots) => bots.addRPC(1, PlayerJoined), /Only the server sends PlayerJoined/],
    [(bots) => Array.from({ length: 5000 }, () => bots.addRPC(1, Shoot)), /may take 32768 bytes/],
  ];
  for (const [act, message] of cases) {
    const runner = await createRunner({ systems: [botThat(act)], config });
    assert.throws(() => runner.step(), message);
    assert.throws(() => runner.get(BotInputs).addRPC(1, Shoot), /Only a system/);
  }
});

test('a bot takes over as soon as a player drops and hands back, for all who read the log', async () => {
  let recorder!: ReplayRecorder;
  let whileAway!: Uint8Array;
  await simulateMatch({
    game: gameWithBots,
    referee: true,
    roundTripMs: 80,
    jitterMs: 10,
    room: { checkpointIntervalTicks: 30 },
    // The player who drops holds nothing, so only the bots can tell that it is away.
    inputs: (tick, addRPC, { index }) => index !== 1 && addRPC(Move, { x: tick % 3 }),
    async script(match) {
      const stayer = await match.join({ onRunner: (runner) => (recorder = new ReplayRecorder(runner)) });
      const dropper = await match.join();
      const [bots, player] = [stayer.runner.get(BotInputs), stayer.runner.get(Player)];
      await match.run(1000);
      assert.deepEqual([bots.seatOf(1), bots.drives(1), bots.seatOf(2)], ['playing', false, 'empty']);
      const {
        x: [, startX],
      } = player;

      dropper.drop(3000);
      assert.ok((await match.runUntil(() => bots.drives(1))) < 300);
      await match.run(2000);
      whileAway = stayer.runner.Simulation.exportState();
      const late = await match.join();
      await match.run(200);
      assert.equal(late.runner.get(BotInputs).seatOf(1), 'away');
      assert.ok(player.x[1] < startX - 50);

      await match.runUntil(() => bots.seatOf(1) === 'playing');
      const {
        x: [, endX],
      } = player;
      await match.run(500);
      assert.deepEqual([bots.drives(1), player.x[1], player.joins[1]], [false, endX, 1]);

      dropper.drop(2000, { silent: true });
      assert.ok((await match.runUntil(() => bots.drives(1))) < 900);
      await match.runUntil(() => !bots.drives(1));
      const changes = match.log.filter(({ slot, type }) => slot === 1 && type >= Control.Join);
      assert.deepEqual(
        changes.map(({ type }) => type),
        [Control.Join, Control.Release, Control.Join, Control.Release, Control.Join],
      );
    },
  });
  const replay = recorder.bytes();
  assert.equal((await verifyReplay(replay, gameWithBots)).ok, true);
  await syncTest({ game: gameWithBots, replay, depth: 3, ticks: 200 });

  const inputProvider = new LocalInputProvider();
  const offline = await createRunner({ ...gameWithBots, inputProvider });
  offline.Simulation.loadState(whileAway);
  assert.equal(offline.get(BotInputs).seatOf(1), 'away');
  inputProvider.addPlayer();
  offline.step();
  assert.equal(offline.get(BotInputs).seatOf(1), 'playing');
});

test('bots agree everywhere through drops, refreshes and leaves', async () => {
  const options = { players: 3, replicas: 1, seconds: 15, secondsBetweenFaults: 1 };
  const faults = ['drops', 'refreshes', 'leaves', 'hiddenTabs', 'lateJoins', 'packetLoss'] as const;
  const report = await simulateMatch({ game: gameWithBots, faults, ...options });
  assert.ok(report.activity.reconnects > 0, report.timeline.join('\n'));
});

test('a snapshot with bots loads after an input has gained a field', async () => {
  const before = await createRunner(gameWithBots);
  before.step(5);
  const yaml = readFileSync(new URL('ecs.yaml', import.meta.url), 'utf8');
  const { schema } = await importGenerated<typeof game>(yaml.replace('$held: true,', '$&  y: float64,'));
  const saved = Snapshot.capture(before);
  const after = await ECSRunner.create({ ...gameWithBots, schema, setup: (runner) => saved.restore(runner) });
  after.step(3);
  assert.deepEqual([before.get(Player).x[2], after.get(Player).x[2]], [-4, -6]);
});
