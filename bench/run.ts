// npm run bench -- [suite...] [--json] [--only pattern] [--rounds n] [--chromium]
import { basename } from 'node:path';
import { parseArgs } from 'node:util';
import { namesIn, runScript } from '../scripts/lib/project.js';
import { reportProgress, ToolchainError } from '../ts/tools/cli/toolchain/programs.js';
import { compareAll, groupRows, type Comparison } from './harness/compare.js';
import { inChromium, inNode } from './harness/hosts.js';
import { jsonLine, table } from './harness/report.js';
import type { Suite } from './harness/suite.js';

const DEFAULT_ROUNDS = 5;

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: {
    json: { type: 'boolean' },
    only: { type: 'string', default: '' },
    rounds: { type: 'string' },
    chromium: { type: 'boolean' },
  },
});

async function runSuite(name: string): Promise<void> {
  const { default: suite } = (await import(`./suites/${name}.js`)) as { default: Suite };
  const rows = suite.rows.filter((row) => new RegExp(values.only).test(row.name));
  const rounds = Number(values.rounds ?? suite.rounds ?? DEFAULT_ROUNDS);
  if (rows.length === 0) throw new ToolchainError(`No row of ${name} matches /${values.only}/`);
  if (!Number.isInteger(rounds) || rounds < 1) throw new ToolchainError('--rounds takes a positive integer');
  await suite.prepare?.();
  const comparisons: Comparison[] = [];
  for (const group of groupRows(rows)) {
    reportProgress(`${name}: ${group.map((row) => row.name).join(', ')}`);
    const compared = await compareAll(group, rounds, values.chromium ? inChromium : inNode);
    comparisons.push(...compared);
    if (values.json) console.log(compared.map(jsonLine).join('\n'));
  }
  if (!values.json) console.log(`\n${suite.description}\n\n${table(comparisons)}\n`);
}

await runScript(async () => {
  const known = namesIn('bench/suites', '.ts').map((file) => basename(file, '.ts'));
  const unknown = positionals.find((name) => !known.includes(name));
  if (unknown) throw new ToolchainError(`There is no suite ${unknown}. The suites are: ${known.join(', ')}`);
  for (const name of positionals.length > 0 ? positionals : known) await runSuite(name);
});
