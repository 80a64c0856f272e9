/** Plays many simulated matches of the demo's game with every fault mixed in. See docs/testing.md. */
import { fork } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import type { MatchReport } from '../ts/tools/testing/index.js';
import { rootDir } from './lib/project.js';
import { Tally } from './soak/tally.js';

const USAGE = `Usage: npm run soak -- [options]
  --matches N   how many to play (100)
  --seed N      the first match's seed; each later one adds 1 (1)
  --seconds N   virtual time of each (30, or 4 with --prediction)
  --workers N   processes (one for each core)
  --game FILE   the game's module (the demo's, mixed with the tests' own)
  --prediction  every player is a replica, of a game with predicted systems
  --json        print only { matches, desyncs, falseAlarms, lostInputs, signalFaults }`;
const PROGRESS_INTERVAL_MS = 60_000;

function refuse(problem: string): never {
  console.error(`${problem}\n${USAGE}`);
  process.exit(2);
}

function readOptions(): Record<'matches' | 'seed' | 'seconds' | 'workers', number> & {
  game?: string;
  prediction: boolean;
  json: boolean;
} {
  const text = { type: 'string' } as const;
  const flag = { type: 'boolean', default: false } as const;
  try {
    const { values } = parseArgs({
      options: {
        matches: text,
        seed: text,
        seconds: text,
        workers: text,
        game: text,
        prediction: flag,
        json: flag,
        help: flag,
      },
    });
    if (values.help) {
      console.log(USAGE);
      process.exit(0);
    }
    const count = (name: 'matches' | 'seed' | 'seconds' | 'workers', usual: number): number => {
      const value = Number(values[name] ?? usual);
      return Number.isInteger(value) && value >= 1
        ? value
        : refuse(`--${name} must be a whole number above 0.`);
    };
    return {
      matches: count('matches', 100),
      seed: count('seed', 1),
      seconds: count('seconds', values.prediction ? 4 : 30),
      workers: count('workers', availableParallelism()),
      game: values.game,
      prediction: values.prediction,
      json: values.json,
    };
  } catch (error) {
    return refuse((error as Error).message);
  }
}

const options = readOptions();
const tally = new Tally();
let started = 0;

function record(report: MatchReport): void {
  tally.add(report);
  if (report.problems.length > 0) {
    const story =
      options.matches === 1 ? report.timeline : [`Repeat it with --seed ${report.seed} --matches 1`];
    console.error([`Seed ${report.seed} failed:`, ...report.problems, ...story].join('\n  '));
  }
}

/** Resolves with whether the worker lasted until no match was left. */
function runWorker(): Promise<boolean> {
  const worker = fork(
    join(rootDir, 'scripts/soak/worker.ts'),
    [String(options.seconds), options.game ?? '', options.prediction ? 'prediction' : ''],
    {
      execArgv: ['--import', 'tsx', '--max-semi-space-size=64'],
    },
  );
  worker.on('message', (message: MatchReport | 'ready') => {
    if (message !== 'ready') record(message);
    if (started < options.matches) worker.send(options.seed + started++);
    else worker.disconnect();
  });
  return new Promise((resolve) => worker.on('exit', (code) => resolve(code === 0)));
}

setInterval(() => console.error(`${String(tally)}\n`), PROGRESS_INTERVAL_MS).unref();
const lasted = await Promise.all(
  Array.from({ length: Math.min(options.workers, options.matches) }, runWorker),
);
console.log(options.json ? JSON.stringify(tally) : String(tally));
if (tally.failedMatches > 0 || lasted.includes(false)) process.exitCode = 1;
