import { isSimulating } from '../../simulation/phases/schedule.js';
import { gameDataOf } from '../../simulation/data/game-data.js';
import type { GameModule } from '../../simulation/runner/options.js';
import type { StatePlace } from '../../simulation/state/places.js';
import { type StateDifference, StateView } from '../../simulation/state/state-view.js';
import { expectSameGame } from '../replay/playback.js';
import { expectSameData, unpackRoomData } from '../replay/stored-data.js';
import { expectLoadedTick } from '../replay/stored-state.js';
import type { DesyncReport, DesyncSide, SystemHash } from './desync-report.js';
import { Rerun } from './rerun.js';

/** Enough to find the culprit's own fields among those that followed from them. */
const MAX_DIFFERENCES = 10_000;

export interface ExplainedDifference extends StateDifference {
  /** The systems that changed it when the game's module ran the tick, in order. Empty without the module. */
  readonly writers: readonly string[];
}

export interface Explanation {
  /** The system at fault, if the evidence singles one out. */
  readonly system?: string;
  /**
   * `rerun`: the two clients' second runs part at that system. `builds`: they do not even run the same systems.
   * `writer`: it is the only one that writes the first differing field.
   */
  readonly basis?: 'rerun' | 'builds' | 'writer';
  /** The tick of the two states that were compared: the first differing one, or one soon after. */
  readonly comparedTick?: number;
  /** Those that `system` wrote come first. */
  readonly differences: readonly ExplainedDifference[];
  /** Whether there are more than those listed. */
  readonly truncated: boolean;
  /** Whose result the game's module gave when it ran the tick. */
  readonly moduleMatches?: 'here' | 'there' | 'neither';
}

interface ModuleRun {
  readonly hash: string | undefined;
  readonly trace: readonly SystemHash[];
  readonly writers: ReadonlyMap<string, ReadonlySet<string>>;
}

/** Compares a report's two results. With the game, it also runs the tick to see which systems write what. */
export async function explainDesync(report: DesyncReport, game?: GameModule): Promise<Explanation> {
  if (game) expectSameGame(report, game.schema, String(game.config?.gameVersion ?? ''));
  if (game) expectSameData(report.dataHashes, gameDataOf(game.data).hashes);
  const { comparedTick, found } = await compareResults(report);
  const run = game && (await runModule(report, game, comparedTick ?? report.tick, found));
  const differences = found.map((difference) => ({
    ...difference,
    writers: [...(run?.writers.get(keyOf(difference)) ?? [])],
  }));

  // The module's run can stand in for that of a client whose result it reproduces.
  const traceOf = ({ rerun, hash }: DesyncSide): readonly SystemHash[] =>
    rerun.length === 0 && run?.hash === hash ? run.trace : rerun;
  const writers = differences.at(0)?.writers ?? [];
  const culprit =
    partingOf(traceOf(report.here), traceOf(report.there), run?.trace) ??
    (writers.length === 1 ? { system: writers[0], basis: 'writer' as const } : undefined);
  const rank = (difference: ExplainedDifference): number =>
    culprit && difference.writers.includes(culprit.system) ? 0 : 1;

  const matching = (['here', 'there'] as const).find((side) => report[side].hash === run?.hash);
  return {
    ...culprit,
    comparedTick,
    differences: differences.sort((a, b) => rank(a) - rank(b)),
    truncated: found.length === MAX_DIFFERENCES,
    moduleMatches: run && (matching ?? 'neither'),
  };
}

async function compareResults({
  schema,
  config,
  here,
  there,
}: DesyncReport): Promise<{ comparedTick?: number; found: StateDifference[] }> {
  const theirs = new Map(there.results.map((state) => [state.tick, state]));
  const mine = here.results.find(({ tick }) => theirs.has(tick));
  const other = mine && theirs.get(mine.tick);
  if (!mine || !other) return { found: [] };
  const [a, b] = await Promise.all(
    [mine, other].map((state) => StateView.open(schema, config, state.unpack())),
  );
  return { comparedTick: mine.tick, found: a.differences(b, MAX_DIFFERENCES) };
}

/** The system after which two runs differ for good. A difference that a later system overwrites is harmless. */
function partingOf(
  here: readonly SystemHash[],
  there: readonly SystemHash[],
  inModule: readonly SystemHash[] = [],
): { system: string; basis: 'rerun' | 'builds' } | undefined {
  if (here.length === 0 || there.length === 0) return undefined;
  const [shorter, longer] = here.length < there.length ? [here, there] : [there, here];
  const step = shorter.findLastIndex(({ hash }, index) => hash === longer[index].hash) + 1;
  if (step === longer.length) return undefined;
  // A production build may have minified its names, and the module has the real ones.
  const { system } = (inModule.length === longer.length ? inModule : longer)[step];
  return { system, basis: shorter.length === longer.length ? 'rerun' : 'builds' };
}

async function runModule(
  { schema, config, tick, agreedState, inputs, here, roomData }: DesyncReport,
  game: GameModule,
  lastTick: number,
  places: readonly StatePlace[],
): Promise<ModuleRun | undefined> {
  if (!agreedState) return undefined;
  const state = agreedState.unpack();
  const before = await StateView.open(schema, config, state);
  const rerun = await Rerun.open(game, {
    config,
    playerSlot: here.slot,
    state,
    inputs,
    roomData: unpackRoomData(roomData),
  });
  try {
    const { simulation } = rerun;
    expectLoadedTick(agreedState.tick, simulation);
    const live = simulation.view();
    const writers = new Map(places.map((place) => [keyOf(place), new Set<string>()]));
    rerun.runTo(tick - 1);
    simulation.observe({
      beforeSystem: () => before.copyFrom(live),
      afterSystem(system, _tick, phase) {
        simulation.saveOutside();
        const changes = isSimulating(phase) ? before.differences(live, Infinity) : [];
        for (const change of changes) writers.get(keyOf(change))?.add(system);
      },
    });
    const trace = rerun.traceTick();
    const hash = simulation.tick === tick ? simulation.hashAt(tick) : undefined;
    rerun.runTo(lastTick);
    return { hash, trace, writers };
  } finally {
    rerun.dispose();
  }
}

function keyOf({ kind, record, field, index, element }: StatePlace): string {
  return [kind, record, field, index, element].join(' ');
}
