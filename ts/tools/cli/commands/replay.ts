import { bytesToHex } from '@noble/hashes/utils.js';
import { printable, quote } from '../../../../schema/problems.js';
import type { GameModule } from '../../../index.js';
import { loadGame } from '../../../project/load-game.js';
import { Replay } from '../../../network/replay/replay.js';
import { type ReplayVerdict, verifyReplay } from '../../../network/replay/verify-replay.js';
import { defineCommand, formatColumns, UsageError } from '../command.js';
import { type Playing, playOnEngines } from '../engines/play-on-engines.js';
import { chooseEngines, ENGINES } from '../engines/run-on-engine.js';
import { readStoredFile } from '../read-stored-file.js';

export const command = defineCommand({
  operands: ['<file>'],
  description:
    "Checks a replay file and describes it. Given the game's module, plays it and compares every recorded\n" +
    'hash and checkpoint, and fails at the first that differs.',
  options: {
    game: { value: 'MODULE', help: 'The file that exports `schema` and `systems`' },
    'any-version': { help: 'Verify even if the game has another gameVersion' },
    engines: {
      value: 'LIST',
      help: `Play on each of ${ENGINES.map(({ name }) => name).join(',')}, or on "all" that are installed`,
    },
    json: { help: 'Print one JSON object' },
  },
  async run(options, [path]) {
    const engines = options.engines === undefined ? undefined : chooseEngines(options.engines);
    if (engines && options.game === undefined) throw new UsageError('--engines needs --game.');
    const bytes = await readStoredFile(path);
    const replay = Replay.parse(bytes);
    if (!options.json) console.log(`${printable(path)}\n${describe(replay)}`);

    const game = options.game === undefined ? undefined : await loadGame<GameModule>(options.game);
    if (engines && options.game !== undefined) {
      const playings = await playOnEngines(engines, options.game, bytes, options['any-version']);
      console.log(
        options.json
          ? JSON.stringify({ ...summarise(replay), engines: playings })
          : `\n${describeAll(playings)}`,
      );
      return playings.every(({ verdict, departure }) => verdict.ok && !departure) ? 0 : 1;
    }
    const verdict = game && (await verifyReplay(replay, game, { anyGameVersion: options['any-version'] }));
    if (options.json) console.log(JSON.stringify({ ...summarise(replay), verdict }, errorsAsText));
    else if (verdict?.ok) console.log(`\n${describeGains(verdict)}${describeSuccess(verdict)}`);
    else if (verdict) console.error(`\n${describeGains(verdict)}${describeFault(verdict)}`);
    return verdict?.ok === false ? 1 : 0;
  },
});

function summarise(replay: Replay): object {
  const { schema, config, firstTick, lastTick, complete, inputCount, gaps } = replay;
  return {
    projectName: schema.projectName,
    schemaHash: schema.hash,
    config: { ...config, seed: bytesToHex(config.seed) },
    ...{ firstTick, lastTick, complete, gaps },
    inputs: inputCount,
    hashes: replay.hashes.size,
    checkpoints: replay.checkpoints.length,
  };
}

function errorsAsText(key: string, value: unknown): unknown {
  return key === 'error' ? String(value) : value;
}

function describe(replay: Replay): string {
  const { schema, config, firstTick, lastTick, gaps } = replay;
  const seconds = ((lastTick - firstTick) / config.fps).toFixed(1);
  const version = config.gameVersion === '' ? '' : `, version ${quote(config.gameVersion)}`;
  const rows: [string, string][] = [
    ['Game', `${printable(schema.projectName ?? 'unnamed')}, schema ${schema.hash}${version}`],
    [
      'Config',
      `${config.fps} ticks a second, up to ${config.maxPlayers} players and ${config.maxEntities} entities`,
    ],
    ['Seed', bytesToHex(config.seed)],
    ['Ticks', `${firstTick} to ${lastTick} (${seconds} s)`],
    [
      'Holds',
      `${replay.inputCount} inputs, ${replay.hashes.size} hashes, ${replay.checkpoints.length} checkpoints`,
    ],
    [
      'File',
      replay.complete ? 'complete' : `cut off or still being written; it plays up to tick ${lastTick}`,
    ],
  ];
  if (gaps.length > 0) rows.push(['Reloads', `${gaps.length}, the first after tick ${gaps[0].afterTick}`]);
  return formatColumns(rows);
}

function describeAll(playings: readonly Playing[]): string {
  const describeOne = ({ verdict, departure }: Playing): string => {
    if (!departure) return verdict.ok ? describeSuccess(verdict) : describeFault(verdict);
    const { tick, hash, expected } = departure;
    return `Differs from ${playings[0].engine} at tick ${tick}: it has hash ${hash}, not ${expected}.`;
  };
  return formatColumns(playings.map((playing) => [playing.engine, describeOne(playing)]));
}

function describeGains({ gained }: ReplayVerdict): string {
  return gained ? `The schema has since gained ${gained.join(', ')}, which the comparison leaves out.\n` : '';
}

function describeSuccess({ tick, hash, hashes, checkpoints }: ReplayVerdict): string {
  const played = `Tick ${tick} has hash ${hash}.`;
  if (hashes + checkpoints === 0) return `Played, but the file has no hash to compare with. ${played}`;
  return `Verified: ${hashes} hashes and ${checkpoints} checkpoints match. ${played}`;
}

function describeFault({ tick, matchedTick, mismatch, failure }: ReplayVerdict): string {
  if (failure) return `${failure.system} threw on tick ${failure.tick}: ${String(failure.error)}`;
  const finding = mismatch
    ? `the file has hash ${mismatch.recorded}, and the game gives ${mismatch.computed}`
    : 'the checkpoint is not the state that the game gives';
  const matched =
    matchedTick < 0 ? 'No earlier tick is known to match.' : `Tick ${matchedTick} still matched.`;
  return `Differs at tick ${tick}: ${finding}. ${matched}`;
}
