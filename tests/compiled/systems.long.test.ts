import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import {
  BotInputs,
  computeStateHash,
  CSystem,
  ECSConfig,
  LocalInputProvider,
  RetickError,
  SERVER_SLOT,
  type SystemClass,
  type SystemFailure,
} from 'retick';
import { simulateMatch } from 'retick/testing';
import { Core } from '../../bindings/core.js';
import { cMayWrite } from '../../bindings/world/c-writes.js';
import { buildGame } from '../../scripts/lib/games.js';
import { nativeBuild } from '../../scripts/lib/native.js';
import { depsDir, rootDir } from '../../scripts/lib/project.js';
import { parseSchema } from '../../schema/index.js';
import { buildTargets } from '../../ts/tools/cli/toolchain/cmake.js';
import { ensureEmscripten } from '../../ts/tools/cli/toolchain/emscripten.js';
import { linkGame } from '../../ts/tools/cli/toolchain/game.js';
import { generateCompiled } from '../../ts/project/compiled-systems.js';
import { outputOf, runProcess } from '../support/process.js';
import { tempDir } from '../support/temp-dir.js';
import {
  Claim,
  createRunner,
  Fire,
  Launched,
  Pilot,
  Sabotage,
  schema,
  Score,
  Steer,
} from './game/gen/core.js';
import * as twin from './game/twin.js';
import { play, rulesOf, send, start, TICKS, type Systems } from './script.js';

const module = await buildGame('tests/compiled/game');
const inC = (await import(join(import.meta.dirname, 'game/gen/systems.ts'))) as Systems &
  Record<'Saboteur' | 'Liar' | 'Surveyor' | 'Auditor', SystemClass>;
const reference = await play(twin, 0);

test('C systems give the hashes and signals of their TypeScript twins, with and without rollbacks', async () => {
  assert.equal(new Set(reference.hashes).size, TICKS);
  assert.ok(reference.events.filter((event) => typeof event === 'object').length > 20, 'shots hit');
  assert.deepEqual(await play(inC, 0), reference);
  assert.deepEqual(await play(inC, 5), reference);
});

test('C and TypeScript systems mix in one list', async () => {
  assert.deepEqual(await play({ ...inC, Control: twin.Control }, 5), reference);
  assert.deepEqual(await play({ ...twin, Control: inC.Control }, 5), reference);
});

test('a class that extends a C system gives it a runIf', async () => {
  const onEvenTicks = (Kind: SystemClass): SystemClass =>
    class extends (Kind as new () => { update(): void }) {
      static readonly runIf = ({ tick }: { tick: number }): boolean => tick % 2 === 0;
    };
  const played = await play({ ...inC, Control: onEvenTicks(inC.Control) }, 5);
  assert.notDeepEqual(played.hashes, reference.hashes);
  assert.deepEqual(played, await play({ ...twin, Control: onEvenTicks(twin.Control) }, 0));
});

test("a C system reads a bot's inputs", async () => {
  class Gunner {
    static readonly inject = [BotInputs];
    constructor(private readonly bots: BotInputs) {}

    update(): void {
      this.bots.addRPC(1, Steer, { x: 1 });
      this.bots.addRPC(1, Fire, { angle: 1 });
    }
  }
  const runner = await createRunner(rulesOf(inC, [Gunner]));
  runner.step(4);
  assert.deepEqual([...runner.get(Pilot).shots], [0, 3]);
});

test('a C system reads a trimmed input as a whole one, in nested loops too', async () => {
  const inputProvider = new LocalInputProvider();
  const runner = await createRunner({ systems: [inC.Auditor], config: { maxEntities: 8 }, inputProvider });
  inputProvider.emitServerEvent(Claim, { hits: [1, 2, 3], times: 2 });
  inputProvider.emitServerEvent(Claim, { hits: [10], times: 5 });
  runner.step();
  assert.equal(runner.get(Score).hits, 16 * 7 + 4000);
});

test("a C system reads the typed arrays of the data, and of a room's, and cannot keep a write to one", async () => {
  const levelOf = (tiles: ArrayBufferView): object => ({ layers: [{ tiles }] });
  const level = levelOf(Uint8Array.of(1, 2, 3));
  const rules = { systems: [inC.Surveyor], config: { maxEntities: 8, scratchBytes: 2 ** 20 } };
  const hitsWith = async (data: object): Promise<number> => {
    const runner = await createRunner({ ...rules, data });
    runner.step();
    return runner.get(Score).hits;
  };
  assert.equal(await hitsWith({ level, weights: Float64Array.of(100) }), 106);
  assert.equal(await hitsWith({ level: levelOf(new Uint8Array(3e6).fill(1, -7)) }), 7);
  await assert.rejects(hitsWith({}), /no typed array named level.layers\[0\].tiles/);
  await assert.rejects(hitsWith({ level, weights: Float32Array.of(1) }), /another type than that of weights/);
  await assert.rejects(hitsWith({ level, weights: Float64Array.of(-1) }), {
    code: 'DataChanged',
    message: /data.weights\[0\]/,
  });
  await simulateMatch({
    game: { schema, ...rules, data: { level } },
    hooks: { onRoomData: () => ({ level: levelOf(Uint8Array.of(2)) }) },
    async script(match) {
      const { runner } = await match.join();
      await match.run(300);
      assert.equal(runner.get(Score).hits, 2 * runner.Simulation.tick);
    },
  });
});

test('the whole game runs natively with the same hashes, and a failure undoes its tick there too', async () => {
  const build = {
    ...nativeBuild('native-game', { RETICK_SANITIZE: 'ON' }),
    sourceDir: join(import.meta.dirname, 'native'),
  };
  buildTargets(build, ['play']);
  const lines = (await outputOf(runProcess(join(build.buildDir, 'play'), []))).trimEnd().split('\n');
  const failure = 'SystemFailed in Saboteur: The réacteur blew up';
  assert.deepEqual(lines, [...reference.hashes, failure, reference.hashes.at(-1)]);
});

test('a game with C systems plays a match over a bad network', async () => {
  const report = await simulateMatch({
    game: { schema, ...rulesOf(inC) },
    players: 2,
    spectators: 1,
    seconds: 8,
  });
  assert.ok(report.activity.rollbacks > 0 && report.activity.verifiedTicks > 100);
});

const FAULTS: [code: string, message: RegExp][] = [
  ['SystemFailed', /^The réacteur blew up$/],
  ['NoSuchEntity', /^Cannot add Frozen: the entity is not alive/],
  ['SystemTrapped', /unreachable/],
  ['SystemTrapped', /out of bounds/],
  ['SystemTrapped', /out of bounds/],
  ['SystemFailed', /only in a system's create/],
  ['TableFull', /^Cannot resize Wrecks: Wrecks would need 9 rows/],
];

test('a failure or a trap undoes the tick: it waits when predicted, and stops the runner when verified', async () => {
  const healthy = await start(inC);
  for (let tick = 1; tick <= 2; tick++) healthy.Simulation.advance();

  for (const [kind, [code, message]] of FAULTS.entries()) {
    const runner = await start(inC, [inC.Saboteur]);
    const { Simulation: simulation } = runner;
    const failures: SystemFailure[] = [];
    simulation.onError.subscribe((failure) => failures.push(failure));
    runner.get(Launched).Predicted.subscribe(() => assert.fail('the signal of an undone tick was delivered'));
    simulation.advance();
    // Often enough to use up the C stack, if a trap left its frames there.
    for (let attempt = 0; attempt < 50; attempt++) {
      send(runner, 2, SERVER_SLOT, Sabotage, { kind });
      assert.equal(simulation.advance(), false);
      assert.equal(computeStateHash(simulation.mem.buffer), healthy.Simulation.hashAt(1));
      simulation.removeInput({ tick: 2, slot: SERVER_SLOT, type: simulation.codec.typeOf(Sabotage), seq: 4 });
      simulation.reconcile();
      assert.equal(simulation.hashAt(2), healthy.Simulation.hashAt(2));
      simulation.rollBackTo(1);
    }
    runner.step(0);
    assert.equal(failures.length, 0);

    send(runner, 2, SERVER_SLOT, Sabotage, { kind });
    simulation.seal(2);
    simulation.reconcile();
    const [{ tick, system, error }] = failures;
    assert.ok(error instanceof RetickError);
    assert.deepEqual([tick, system, error.code, simulation.tick], [2, 'Saboteur', code, 1]);
    assert.match(error.message, message);
  }
});

test('development mode catches a C system that writes what it did not declare', async () => {
  const honest = await createRunner({ ...rulesOf(inC), development: true });
  honest.step(5);
  const runner = await createRunner({ ...rulesOf(inC, [inC.Liar]), development: true });
  assert.throws(() => runner.step(1), {
    code: 'UndeclaredWrite',
    message: /Liar wrote entity 0, Hull.radius/,
  });
});

test('without development mode, what a C system did not declare is saved and rolled back', async () => {
  const hashesWith = async (Liar: SystemClass): Promise<string[]> => {
    const { Simulation: simulation } = await start(inC, [Liar]);
    for (let tick = 1; tick <= 6; tick++) simulation.advance();
    simulation.rollBackTo(2);
    simulation.reconcile();
    return [1, 2, 3, 4, 5, 6].map((tick) => simulation.hashAt(tick));
  };
  const Silent = class extends (inC.Liar as unknown as typeof CSystem) {
    static readonly writes = undefined;
  };
  assert.deepEqual(await hashesWith(inC.Liar), await hashesWith(Silent));
});

test('a build proves which records its C cannot write, and gives up on any way around the proof', async () => {
  const writable = async (statement: string): Promise<string[]> => {
    const source = `#include "core.h"
#include <string.h>
RT_SYSTEM(Drift, .writes = "Place.x, Score") {
    RT_EACH(game, Hulls, e) game->Place.x[e] += game->Motion.x[e] + game->Hull.trail[e][1];
    ${statement}
}`;
    const bytes = linkGame({
      sources: [join(tempDir({ 'drift.c': source }), 'drift.c')],
      generatedDir: join(import.meta.dirname, 'game/gen'),
      workDir: join(rootDir, 'build/game'),
      depsDir,
      emscripten: ensureEmscripten(depsDir),
    });
    const core = await Core.create(
      await WebAssembly.compile(Uint8Array.from(bytes)),
      schema,
      new ECSConfig(),
    );
    return schema.components.map(({ name }) => name).filter((name) => cMayWrite(core, name));
  };
  assert.deepEqual(await writable(''), ['Place']);
  for (const statement of [
    'game->Hull.trail[0][1] = 1;',
    'memset(game->Motion.x, 0, 4);',
    '*(char *)game->Motion.x = 1;',
    '*(float *)rt_column(rt_world_of(game), 1, 0) = 1;',
  ])
    assert.equal((await writable(statement)).length, schema.components.length, statement);
});

test('a module that does not fit the game is refused', async () => {
  const Move = inC.Move as unknown as typeof CSystem;
  const withModule = (changes: object): SystemClass =>
    class extends Move {
      static override readonly module = { ...Move.module, ...changes };
    };
  const refusals: [SystemClass[], RegExp][] = [
    [[withModule({ schemaHash: '0' })], /another schema/],
    [[withModule({ coreDigest: '0' })], /another version of Retick/],
    [[inC.Strike, withModule({})], /Strike and Move are in different modules/],
  ];
  for (const [systems, message] of refusals) await assert.rejects(createRunner({ systems }), { message });
  await assert.rejects(start({ ...twin, Populate: inC.Populate }), /Populate is not in this runner's module/);

  const other = parseSchema('components: { Place: { x: float32 } }');
  await assert.rejects(generateCompiled(other, module, tempDir()), /compiled for another schema/);
  await assert.rejects(
    generateCompiled(schema, module.subarray(0, 99), tempDir()),
    /not a WebAssembly module/,
  );
});
