// npm run fuzz -- [pattern] [--seconds 30]: runs each matching libFuzzer target under ASan and UBSan.
// Each target's corpus, and any input that crashes it, stay in build/fuzz.
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { buildTargets } from '../ts/tools/cli/toolchain/cmake.js';
import { run } from '../ts/tools/cli/toolchain/programs.js';
import { matchingTargets, nativeBuild } from './lib/native.js';
import { rootDir, runScript, runSteps } from './lib/project.js';
import { ensureTools } from './lib/system-tools.js';

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: { seconds: { type: 'string', default: '30' } },
});
const build = nativeBuild('fuzz', { CMAKE_C_COMPILER: 'clang', RETICK_FUZZ: 'ON', RETICK_SANITIZE: 'ON' });

function fuzz(target: string): void {
  const corpus = join(build.buildDir, 'corpus', target);
  mkdirSync(corpus, { recursive: true });
  const seeds = [join(rootDir, 'tests/fuzz/seeds', target)].filter(existsSync);
  const options = [`-max_total_time=${values.seconds}`, `-artifact_prefix=${build.buildDir}/${target}-`];
  run(join(build.buildDir, target), [
    ...options,
    '-timeout=10',
    '-verbosity=0',
    '-print_final_stats=1',
    corpus,
    ...seeds,
  ]);
}

await runScript(() => {
  ensureTools('cmake', 'make', 'libfuzzer');
  const targets = matchingTargets('tests/fuzz', '_fuzz.c', positionals[0]);
  buildTargets(build, targets);
  return runSteps(Object.fromEntries(targets.map((target) => [target, () => fuzz(target)])));
});
