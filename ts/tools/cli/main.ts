import { quote } from '../../../schema/problems.js';
import { suggest } from '../../../schema/suggest.js';
import { COMMANDS } from './command-table.js';
import { UsageError, formatColumns } from './command.js';
import { packageRoot, readManifest } from './own-package.js';

const EXIT_FAILURE = 1;
const EXIT_USAGE = 2;

/** Matched by name, so that the frame need not load the engine. */
const EXPECTED_ERRORS = ['UserError', 'SchemaError', 'RetickError'];

/** Runs a command line and resolves to its exit code. Only a fault of ours is thrown, for its stack trace. */
export async function main(args: readonly string[]): Promise<number> {
  const [name = '', ...rest] = args[0] === 'help' ? [...args.slice(1, 2), '--help'] : args;
  if (name === '') {
    console.error(overview());
    return EXIT_USAGE;
  }
  const wantsVersion = name === '--version' || name === '-v';
  if (wantsVersion || name === '--help' || name === '-h') {
    console.log(wantsVersion ? readManifest(packageRoot).version : overview());
    return 0;
  }
  if (!Object.hasOwn(COMMANDS, name)) {
    console.error(`retick: Unknown command ${quote(name)}. ${suggest(name, Object.keys(COMMANDS))}`);
    return EXIT_USAGE;
  }
  try {
    const { command } = await COMMANDS[name].load();
    return await command(name, rest);
  } catch (error) {
    return report(name, error);
  }
}

function report(name: string, error: unknown): number {
  if (error instanceof UsageError) {
    console.error(`retick ${name}: ${error.message}\nSee "retick ${name} --help".`);
    return EXIT_USAGE;
  }
  if (!(error instanceof Error && (EXPECTED_ERRORS.includes(error.name) || 'syscall' in error))) throw error;
  // A schema's mistakes start with file:line:column, which editors and terminals turn into links.
  console.error(error.name === 'SchemaError' ? error.message : `retick ${name}: ${error.message}`);
  return EXIT_FAILURE;
}

function overview(): string {
  const rows = Object.entries(COMMANDS).map(([name, { summary }]) => [name, summary] as const);
  return [
    'Usage: retick <command> [options]',
    `Commands:\n${formatColumns(rows)}`,
    'Run "retick <command> --help" for its options, or "retick --version".',
  ].join('\n\n');
}
