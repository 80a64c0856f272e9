// npm run test:c -- [pattern] [--verbose]: builds and runs the matching C tests under ASan and UBSan.
import { parseArgs } from 'node:util';
import { runCTests } from './lib/native.js';
import { runScript } from './lib/project.js';
import { ensureTools } from './lib/system-tools.js';

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: { verbose: { type: 'boolean' } },
});
await runScript(() => {
  ensureTools('cmake', 'make', 'cc', 'mpfr');
  runCTests(positionals[0], values.verbose);
});
