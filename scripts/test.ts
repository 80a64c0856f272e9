// npm test: installs the tools that are missing, checks the committed modules and runs every test.
// npm test -- pattern: runs only the TypeScript test files whose paths match.
import { ensureEmscripten } from '../ts/tools/cli/toolchain/emscripten.js';
import { checkCommittedModules } from './lib/committed-modules.js';
import { runCTests } from './lib/native.js';
import { runNodeTests } from './lib/node-tests.js';
import { packedTarball } from './lib/pack.js';
import { depsDir, findFiles, runScript, runSteps } from './lib/project.js';
import { ensureTools } from './lib/system-tools.js';

const pattern = process.argv.at(2);
const testFiles = findFiles(['tests', 'examples'], /\.test\.tsx?$/);

await runScript(() => {
  ensureTools(
    'cmake',
    'make',
    'cc',
    'mpfr',
    'git',
    'chromium',
    'firefox',
    'jsc',
    'redis',
    'nginx',
    'openssl',
    'tiled',
  );
  if (pattern !== undefined) return runNodeTests(testFiles.filter((path) => new RegExp(pattern).test(path)));
  ensureEmscripten(depsDir);
  return runSteps({
    'The committed modules': checkCommittedModules,
    'C tests': () => runCTests(),
    'The package': () => void packedTarball(),
    'TypeScript tests': () => runNodeTests(testFiles),
  });
});
