// npm test: installs the tools that are missing, checks the committed modules, and runs all but the long tests.
// npm test -- pattern: runs only the TypeScript test files whose paths match, long or not.
// npm run test:long: runs those that install the package, compile a game's C, or play a soak.
import { parseArgs } from 'node:util';
import { ensureEmscripten } from '../ts/tools/cli/toolchain/emscripten.js';
import { checkCommittedModules } from './lib/committed-modules.js';
import { runCTests } from './lib/native.js';
import { runNodeTests } from './lib/node-tests.js';
import { packedTarball } from './lib/pack.js';
import { depsDir, findFiles, runScript, runSteps } from './lib/project.js';
import { ensureTools } from './lib/system-tools.js';

const { positionals, values } = parseArgs({ allowPositionals: true, options: { long: { type: 'boolean' } } });
const pattern = positionals.at(0);
const testFiles = findFiles(['tests', 'examples'], /\.test\.tsx?$/);
const isLong = (path: string): boolean => path.endsWith('.long.test.ts');
const shortFiles = testFiles.filter((path) => !isLong(path));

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
  if (values.long)
    return runSteps({
      'The package': () => void packedTarball(),
      'Long tests': () => runNodeTests(testFiles.filter(isLong)),
    });
  return runSteps({
    'The committed modules': checkCommittedModules,
    'C tests': () => runCTests(),
    'TypeScript tests': () => runNodeTests(shortFiles, 2),
  });
});
