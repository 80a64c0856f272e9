import { parseArgs } from 'node:util';
import { quote } from '../../../schema/problems.js';
import { suggest } from '../../../schema/suggest.js';
import { UserError } from '../../project/user-error.js';

export { UserError };

interface Option {
  /** What the help calls the option's value, such as `DIR`. An option without one is a flag. */
  readonly value?: string;
  readonly default?: string;
  readonly help: string;
}

type OptionValues<Options> = {
  readonly [Name in keyof Options]: Options[Name] extends { default: string }
    ? string
    : Options[Name] extends { value: string }
      ? string | undefined
      : boolean;
};

interface CommandDefinition<Options> {
  /** The positional arguments, each as `<required>` or `[optional]`. The last may be `[many...]`. */
  readonly operands: readonly string[];
  readonly description: string;
  readonly options: Options;
  /** Resolves to the exit code, or to nothing for 0. Throw a `UserError` for a user's mistake. */
  run(options: OptionValues<Options>, operands: readonly string[]): Promise<number> | Promise<void>;
}

/** Runs with the arguments after its name, and resolves to the exit code. */
export type Command = (name: string, args: readonly string[]) => Promise<number>;

/** A command line that cannot be understood. */
export class UsageError extends UserError {}

export function defineCommand<const Options extends Record<string, Option>>(
  definition: CommandDefinition<Options>,
): Command {
  return async (name, args) => {
    if (args.includes('--help') || args.includes('-h')) {
      console.log(helpText(name, definition));
      return 0;
    }
    const { values, operands } = parse(args, definition.options);
    const missing = definition.operands.at(operands.length);
    if (missing?.startsWith('<')) throw new UsageError(`Missing ${missing}.`);
    const extra = operands.at(definition.operands.length);
    if (extra !== undefined && !definition.operands.at(-1)?.endsWith('...]'))
      throw new UsageError(`Unexpected argument ${quote(extra)}.`);
    return (await definition.run(values as OptionValues<Options>, operands)) ?? 0;
  };
}

/** Reads the value of a numeric option, such as `--port`. */
export function integerOption(name: string, text: string, min: number, max: number): number {
  const value = /^-?\d+$/.test(text) ? Number(text) : NaN;
  if (value >= min && value <= max) return value;
  throw new UsageError(`--${name} takes a whole number from ${min} to ${max}, not ${quote(text)}.`);
}

export function formatColumns(rows: readonly (readonly [string, string])[]): string {
  const width = Math.max(...rows.map(([left]) => left.length));
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`).join('\n');
}

function parse(
  args: readonly string[],
  options: Record<string, Option>,
): { values: object; operands: string[] } {
  const values: Record<string, string | boolean | undefined> = {};
  const types: Record<string, { type: 'string' | 'boolean' }> = {};
  for (const [name, option] of Object.entries(options)) {
    values[name] = option.value === undefined ? false : option.default;
    types[name] = { type: option.value === undefined ? 'boolean' : 'string' };
  }
  const { tokens, positionals } = parseArgs({ args: [...args], options: types, strict: false, tokens: true });
  for (const token of tokens) {
    if (token.kind !== 'option') continue;
    const { name, rawName, value, inlineValue } = token;
    if (!Object.hasOwn(options, name)) {
      const known = Object.keys(options).map((option) => `--${option}`);
      throw new UsageError(`Unknown option ${quote(rawName)}. ${suggest(rawName, known)}`);
    }
    if (types[name].type === 'boolean') {
      if (value !== undefined) throw new UsageError(`${rawName} takes no value.`);
    } else if (value === undefined || value === '' || (!inlineValue && value.startsWith('--'))) {
      throw new UsageError(`${rawName} needs a value.`);
    }
    values[name] = value ?? true;
  }
  return { values, operands: positionals };
}

function helpText(name: string, definition: Omit<CommandDefinition<Record<string, Option>>, 'run'>): string {
  const rows = Object.entries(definition.options).map(([flag, option]): [string, string] => [
    option.value === undefined ? `--${flag}` : `--${flag} ${option.value}`,
    option.default === undefined ? option.help : `${option.help} (default: ${option.default})`,
  ]);
  return [
    ['Usage: retick', name, ...definition.operands, '[options]'].join(' '),
    definition.description,
    `Options:\n${formatColumns([...rows, ['-h, --help', 'Show this help']])}`,
  ].join('\n\n');
}
