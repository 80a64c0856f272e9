// npm run test:engines -- [--json]: the same math inputs and recorded matches must give the same hashes on
// every JavaScript engine and processor. One that is missing, or that fails, counts as a mismatch.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { Replay } from 'retick';
import { rootDir, runScript } from '../../scripts/lib/project.js';
import { ensureTools } from '../../scripts/lib/system-tools.js';
import { bundleScript } from '../../ts/tools/cli/engines/bundle-script.js';
import { bundleReplay } from '../../ts/tools/cli/engines/play-on-engines.js';
import type { Trace } from '../../ts/tools/cli/engines/play.js';
import { ENGINES, runOnEngine } from '../../ts/tools/cli/engines/run-on-engine.js';
import { reportProgress } from '../../ts/tools/cli/toolchain/programs.js';
import { type Match, recordMatches } from './matches.js';
import { PROCESSORS, runNatively } from './native.js';

const { values } = parseArgs({ options: { json: { type: 'boolean' } } });
const outcomes: { engine: string; passed: boolean }[] = [];

async function check(engine: string, subject: string, body: () => unknown): Promise<void> {
  try {
    await body();
    outcomes.push({ engine, passed: true });
    if (!values.json) console.log(`ok   ${engine}: ${subject}`);
  } catch (error) {
    outcomes.push({ engine, passed: false });
    console.error(`FAIL ${engine}: ${subject}\n${(error as Error).message}`);
  }
}

/** Each engine runs a function of a module in `tests/math`, which must return what a file there holds. */
async function checkPinned(subject: string, module: string, name: string, file: string): Promise<void> {
  const folder = join(rootDir, 'tests/math');
  const pinned: unknown = JSON.parse(readFileSync(join(folder, file), 'utf8'));
  const script = await bundleScript({ math: join(folder, module) }, `math.${name}()`);
  for (const engine of ENGINES) {
    await check(engine.name, subject, async () =>
      assert.deepEqual(await runOnEngine(engine, script), pinned),
    );
  }
}

/** 1.26 million calls: 30,000 of each of 42 functions, a third of the floats being any bits at all. */
async function checkMath(): Promise<void> {
  await checkPinned('math', 'result-hashes.ts', 'resultHashes', 'pinned-hashes.json');
  await checkPinned(
    'vectors and quaternions',
    'spatial-hashes.ts',
    'spatialHashes',
    'pinned-spatial-hashes.json',
  );
  // That program draws the same inputs, and fails unless it gets the same pinned hashes.
  for (const processor of PROCESSORS)
    await check(processor.name, 'math', () => runNatively(processor, 'math_pinned_test'));
}

async function checkMatch({ name, gamePath, replay: bytes, native }: Match): Promise<void> {
  const replay = Replay.parse(bytes);
  const subject = `${name}, ${replay.lastTick} ticks`;
  const assertRecorded = (hashes: readonly string[]): void => {
    assert.ok(replay.lastTick > 0);
    for (let tick = 1; tick <= replay.lastTick; tick++) {
      assert.equal(hashes[tick - 1], replay.hashes.get(tick) ?? 'unrecorded', `tick ${tick} differs`);
    }
  };
  const script = await bundleReplay(gamePath, bytes);
  for (const engine of ENGINES) {
    await check(engine.name, subject, async () => {
      const { verdict, hashes } = (await runOnEngine(engine, script)) as Trace;
      assert.ok(verdict.ok, JSON.stringify(verdict));
      assertRecorded(hashes.slice(1).map(([, hash]) => hash));
    });
  }
  if (!native) return;
  for (const processor of PROCESSORS) {
    await check(processor.name, subject, () =>
      assertRecorded(runNatively(processor, native.target, native.input)),
    );
  }
}

await runScript(async () => {
  ensureTools('cmake', 'make', 'cc', 'chromium', 'firefox', 'jsc', 'aarch64-gcc', 'qemu');
  await checkMath();
  reportProgress('Recording the matches');
  for (const match of await recordMatches()) await checkMatch(match);

  const mismatches = outcomes.filter(({ passed }) => !passed).length;
  const engines = [...new Set(outcomes.map(({ engine }) => engine))];
  console.log(
    values.json
      ? JSON.stringify({ engines, mismatches })
      : `${outcomes.length - mismatches} passed, ${mismatches} failed`,
  );
  if (mismatches > 0) process.exitCode = 1;
});
