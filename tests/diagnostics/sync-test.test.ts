import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { DeterminismError, EntitiesManager, type GameModule, Prefab, PRNG } from 'retick';
import { simulateMatch, syncTest, type SyncTestOptions } from 'retick/testing';
import { ManualProvider, system } from '../core/harness.js';
import * as game from '../replay/game.js';
import { Fire, Fired, Pilots, Position, Score, Tally, Velocity } from '../replay/gen/core.js';
import { recordMatch, startGame } from '../replay/support.js';
import { EchoSystem, gameWith, GustSystem, windSystem } from './broken-games.js';

async function diagnose(
  broken: GameModule,
  options: Partial<SyncTestOptions> = {},
): Promise<DeterminismError> {
  const error = await syncTest({ game: broken, ticks: 120, ...options }).catch((thrown: unknown) => thrown);
  assert.ok(error instanceof DeterminismError, `No diagnosis, but ${JSON.stringify(error)}`);
  return error;
}

const siteOf = ({ code, tick, system, entity, field }: DeterminismError): unknown[] => [
  code,
  tick,
  system,
  entity,
  field,
];

describe('syncTest names the tick, system, entity and field of', () => {
  it('Math.random', async () => {
    const error = await diagnose(gameWith(windSystem(17, () => Math.random())));
    assert.deepEqual(siteOf(error), ['RerunDiffers', 17, 'WindSystem', 3, 'Velocity.x']);
    assert.match(
      error.message,
      /^tick 17, WindSystem, entity 3, Velocity\.x: [\d.e-]+ at first, [\d.e-]+ when run again\. .*calls Math\.random/,
    );
  });

  const clocks = {
    'Date.now': (): number => Math.floor(Date.now() / 60_000) % 60,
    'new Date': (): number => new Date().getUTCHours(),
    'performance.now': (): number => Math.floor(performance.now() / 3_600_000),
  };
  for (const [name, read] of Object.entries(clocks)) {
    it(`${name}, though both runs fall within one of its steps`, async () => {
      const error = await diagnose(gameWith(windSystem(9, read)));
      assert.deepEqual(siteOf(error), ['RerunDiffers', 9, 'WindSystem', 3, 'Velocity.x']);
      assert.ok(error.message.includes(`calls ${name}.`), error.message);
    });
  }

  it('a counter in a JavaScript field', async () => {
    const error = await diagnose(gameWith(GustSystem));
    assert.deepEqual(siteOf(error), ['RerunDiffers', 40, 'GustSystem', 2, 'Velocity.y']);
    assert.match(error.message, /1 at first, 2 when run again\. .*JavaScript field/);
  });

  it('a cached RPC array, even one that holds the current input by luck', async () => {
    const error = await diagnose(gameWith(EchoSystem), { inputs: () => undefined });
    assert.deepEqual(siteOf(error), ['RerunDiffers', 30, 'EchoSystem', 1, 'Velocity.y']);
    assert.match(error.message, /an RPC that it kept from another tick/);
  });

  it('a write from the view', async () => {
    const error = await diagnose(game, {
      view: (runner) => runner.Simulation.tick === 25 && (runner.get(Position).unsafe.y[4] = 7),
    });
    assert.deepEqual(siteOf(error), ['WriteOutsideTick', 25, undefined, 4, 'Position.y']);
  });

  it('a draw from the PRNG by the view', async () => {
    const error = await diagnose(game, { view: (runner) => runner.get(PRNG).getFloat() });
    assert.deepEqual(siteOf(error), ['WriteOutsideTick', 1, undefined, undefined, 'PRNG.state']);
  });

  it('a write to a dead row', async () => {
    const careless = system((tick, runner) => {
      if (tick === 12) runner.get(EntitiesManager).removeEntity(2);
      if (tick <= 12) runner.get(Position).unsafe.y[2] += 1;
    }, 'CarelessSystem');
    assert.deepEqual(siteOf(await diagnose(gameWith(careless))), [
      'StrayWrite',
      12,
      'CarelessSystem',
      2,
      'Position.y',
    ]);
  });

  it('a write to a row that was never used', async () => {
    const wild = system(
      (tick, runner) => tick === 3 && (runner.get(Velocity).unsafe.y[90] = 1),
      'WildSystem',
    );
    assert.deepEqual(siteOf(await diagnose(gameWith(wild))), [
      'StrayWrite',
      3,
      'WildSystem',
      90,
      'Velocity.y',
    ]);
  });

  it('a flag that only a deeper rollback upsets', async () => {
    const latch = (): GameModule => {
      let opened = false;
      const update = system((tick, runner) => {
        opened ||= tick === 20;
        if (opened) runner.get(Tally).shots++;
      }, 'LatchSystem');
      return gameWith(update);
    };
    await syncTest({ game: latch(), ticks: 40, depth: 1 });
    assert.deepEqual(siteOf(await diagnose(latch())), [
      'RerunDiffers',
      13,
      'LatchSystem',
      undefined,
      'Tally.shots',
    ]);
  });

  it('an entity that only one run spawns', async () => {
    let spawned = false;
    const once = system((tick, runner) => {
      if (tick === 5 && !spawned) spawned = runner.get(EntitiesManager).createEntity(Prefab.create()) >= 0;
    }, 'OnceSystem');
    const error = await diagnose(gameWith(once), { players: 0 });
    assert.deepEqual(siteOf(error), ['RerunDiffers', 5, 'OnceSystem', 5, 'Entities.alive']);
  });
});

describe('syncTest', () => {
  it('passes a sound game, with its players pressing everything', async () => {
    let seen = { pilots: 0, shots: [0] };
    const result = await syncTest({
      game,
      ticks: 300,
      players: 3,
      view: (runner) => (seen = { pilots: runner.get(Pilots).length, shots: [...runner.get(Score).fired] }),
    });
    assert.deepEqual([result.ticks, result.resimulatedTicks], [300, 300 * 8 - 28]);
    assert.deepEqual([seen.pilots, seen.shots.map((count) => count > 0)], [3, [true, true, true, false]]);
  });

  it('does not blame a difference that a later system overwrites', async () => {
    const calm = system((_tick, runner) => (runner.get(Velocity).unsafe.x[3] = 0), 'CalmSystem');
    const systems = [windSystem(1, () => Math.random()), calm, GustSystem];
    assert.deepEqual(siteOf(await diagnose({ ...game, systems })), [
      'RerunDiffers',
      40,
      'GustSystem',
      2,
      'Velocity.y',
    ]);
  });

  it('plays a replay', async () => {
    const { file, hashes } = await recordMatch(130);
    const { ticks, hash } = await syncTest({ game, replay: file });
    assert.deepEqual([ticks, hash], [130, hashes[130]]);
  });

  it('refuses options that would check nothing', async () => {
    await assert.rejects(syncTest({ game, depth: 0 }), /depth must be a whole number from 1 to/);
    await assert.rejects(syncTest({ game, ticks: 0 }), /ticks must be/);
    await assert.rejects(syncTest({ game, players: 5 }), /players must be from 0 to maxPlayers \(4\)/);
  });
});

describe('the syncTest option of a runner', () => {
  it('changes neither the state nor the signals', async () => {
    const outcomes = [];
    for (const syncTest of [false, true]) {
      const runner = await startGame({ syncTest });
      const events: string[] = [];
      for (const stream of ['Predicted', 'Verified', 'Cancelled'] as const) {
        runner.get(Fired)[stream].subscribe(({ tick }) => events.push(`${stream} ${tick}`));
      }
      for (let tick = 0; tick < 90; tick++) runner.step(1);
      outcomes.push({ events, hash: runner.Simulation.hashAt(90) });
    }
    assert.deepEqual(outcomes[1], outcomes[0]);
    assert.equal(outcomes[0].events.length, 6);
  });

  it('throws once, on the tick of the fault, and then lets the game run', async () => {
    const runner = await startGame({ systems: gameWith(GustSystem).systems, syncTest: true });
    assert.throws(() => runner.step(100), { name: 'DeterminismError', tick: 40, system: 'GustSystem' });
    assert.equal(runner.Simulation.tick, 40);
    runner.step(10);
    assert.equal(runner.Simulation.verifiedTick, 50);
  });

  it('runs online, over a faulty network, without a false alarm', async () => {
    const checked = { ...game, syncTest: { depth: 3 } };
    const { activity } = await simulateMatch({
      game,
      async script(match) {
        const first = await match.join({ game: checked });
        await match.run(1000);
        const second = await match.join({ game: checked });
        first.stall(700);
        second.drop(500);
        await match.run(3000);
      },
    });
    assert.ok(activity.resimulatedTicks > 2 * activity.verifiedTicks);
  });

  it('takes neither a real rollback nor a loaded state for a fault', async () => {
    const provider = new ManualProvider();
    const runner = await startGame({ inputProvider: provider, syncTest: { depth: 4 } });
    const start = runner.Simulation.exportState();
    provider.join(1, 0);
    for (let tick = 10; tick <= 30; tick += 10) {
      runner.step(10);
      provider.send(tick - 2, 0, Fire, { power: 1 });
      provider.send(tick - 7, 0, Fire, { power: 2 });
    }
    runner.step(1);
    assert.equal(runner.get(Score).fired[0], 6);
    runner.Simulation.loadState(start);
    runner.step(20);
    assert.equal(runner.get(Score).fired[0], 0);
  });
});
