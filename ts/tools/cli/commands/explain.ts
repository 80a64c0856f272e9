import { printable } from '../../../../schema/problems.js';
import type { GameModule } from '../../../index.js';
import { describePlace } from '../../../simulation/state/places.js';
import { type DesyncReport, parseDesyncReport } from '../../../network/desync/desync-report.js';
import { describeSite, formatValue } from '../../../simulation/checks/determinism-error.js';
import {
  type ExplainedDifference,
  explainDesync,
  type Explanation,
} from '../../../network/desync/explain.js';
import { loadGame } from '../../../project/load-game.js';
import { defineCommand, formatColumns, integerOption } from '../command.js';
import { readStoredFile } from '../read-stored-file.js';

export const command = defineCommand({
  operands: ['<report>'],
  description:
    "Prints the first tick on which two clients differed, and the fields. Given the game's module, runs that\n" +
    'tick and adds the systems that wrote each field.',
  options: {
    game: { value: 'MODULE', help: 'The file that exports `schema` and `systems`' },
    limit: { value: 'N', default: '20', help: 'How many fields to list' },
    json: { help: 'Print one JSON object' },
  },
  async run(options, [path]) {
    const limit = integerOption('limit', options.limit, 1, 10_000);
    const report = parseDesyncReport(await readStoredFile(path));
    const game = options.game === undefined ? undefined : await loadGame<GameModule>(options.game);
    const explanation = await explainDesync(report, game);
    if (options.json) return console.log(toJson(report, explanation, limit));
    const paragraphs = [
      headline(report, explanation),
      formatColumns([describeSide('here', report), describeSide('there', report)]),
      listDifferences(report, explanation, limit),
      [...notesOnEvidence(report, explanation), ...notesOnCause(report, explanation, game)].join('\n'),
    ];
    // Platforms and system names are the clients' own words.
    console.log(paragraphs.filter(Boolean).join('\n\n').split('\n').map(printable).join('\n'));
  },
});

function toJson(
  { tick, narrowed, tie = false, here, there }: DesyncReport,
  explanation: Explanation,
  limit: number,
): string {
  const { differences, truncated } = explanation;
  const [agreed, repaired] = [here, there].map(({ slot, platform, hash, reproduced }) => ({
    slot,
    platform,
    hash,
    reproduced,
  }));
  const shown = {
    differences: differences.slice(0, limit),
    truncated: truncated || differences.length > limit,
  };
  return JSON.stringify(
    { tick, narrowed, tie, ...explanation, ...shown, here: agreed, there: repaired },
    exactNumbers,
  );
}

/** JSON would turn NaN and Infinity into null, and -0 into 0. */
function exactNumbers(_key: string, value: unknown): unknown {
  if (Object.is(value, -0)) return '-0';
  return typeof value === 'number' && !Number.isFinite(value) ? String(value) : value;
}

function headline(report: DesyncReport, { system, differences }: Explanation): string {
  const place = differences.at(0);
  const site = describeSite({ tick: report.tick, system: system && printable(system), place });
  return `${site}: ${place ? valuesOf(report, place) : 'the hashes differ'}`;
}

function valuesOf({ schema }: DesyncReport, difference: ExplainedDifference): string {
  const [here, there] = [difference.here, difference.there].map((value) =>
    formatValue(schema, difference, value),
  );
  return `${here} here, ${there} there`;
}

function describeSide(name: 'here' | 'there', report: DesyncReport): [string, string] {
  const { slot, platform } = report[name];
  const verdict = name === 'here' ? 'whose state won' : 'who was outvoted';
  const who = slot < 0 ? 'a spectator' : `player ${slot}`;
  return [name, `${who}, ${report.tie ? 'on one side of a tie' : verdict}: ${printable(platform)}`];
}

function listDifferences(report: DesyncReport, explanation: Explanation, limit: number): string {
  const { comparedTick, differences, truncated } = explanation;
  if (differences.length === 0) return '';
  const rows = differences.slice(0, limit).map((difference): [string, string] => {
    const writers = difference.writers.length > 0 ? `; written by ${difference.writers.join(', ')}` : '';
    return [describePlace(difference), valuesOf(report, difference) + writers];
  });
  const rest = differences.length - rows.length;
  const more = rest > 0 || truncated ? `\n  and ${truncated ? 'at least ' : ''}${rest} more` : '';
  return `At the end of tick ${comparedTick}:\n${formatColumns(rows)}${more}`;
}

function notesOnEvidence({ tick, narrowed }: DesyncReport, { comparedTick }: Explanation): string[] {
  const notes: string[] = [];
  if (!narrowed)
    notes.push(`The desync may be older: tick ${tick} is the first that both clients remembered.`);
  if (comparedTick === undefined) notes.push('The report lacks a pair of states, so no field can be named.');
  else if (comparedTick > tick) notes.push('These states are later than the desync, which may have spread.');
  return notes;
}

function notesOnCause(
  report: DesyncReport,
  explanation: Explanation,
  game: GameModule | undefined,
): string[] {
  if (report.tick === 0) return ['The clients differed before any system ran: look at `setup`.'];
  const { system = '', basis, moduleMatches } = explanation;
  const notes: string[] = [];
  if (basis === 'builds')
    notes.push('The clients run different lists of systems. Give each build a gameVersion.');
  if (basis === 'rerun')
    notes.push(`Both clients ran the tick again, and their states parted in ${printable(system)}.`);
  if (basis === 'writer') notes.push(`${system} is the only system that changes that field on this tick.`);

  const unsteady = (['here', 'there'] as const).filter((side) => {
    const { rerun, reproduced } = report[side];
    return rerun.length > 0 && !reproduced;
  });
  if (unsteady.length > 0) {
    const causes =
      basis === 'rerun'
        ? 'Math.random or a clock'
        : 'a write from the view, or a value kept outside the state';
    notes.push(
      `A second run ${unsteady.join(' and ')} gave another result than the match. Look for ${causes}.`,
    );
  } else if (basis === 'rerun' && report.here.reproduced && report.there.reproduced) {
    notes.push(
      'Each repeats its own result. Look for inexact Math, or for something that only one client has.',
    );
  }

  if (!game) notes.push("Add --game with the game's module to see which systems write these fields.");
  else if (!moduleMatches) notes.push('The report has no agreed state from which to run the module.');
  else
    notes.push(
      `The module, run in Node, gives ${moduleMatches === 'neither' ? 'a third result' : `the result from ${moduleMatches}`}.`,
    );
  return notes;
}
