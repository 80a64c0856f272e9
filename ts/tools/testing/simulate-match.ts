import { checkOptionKeys } from '../../../bindings/check-options.js';
import { RetickError } from '../../../bindings/errors.js';
import { InputCodec } from '../../simulation/inputs/input-codec.js';
import type { FaultCounts, Findings } from './checks/findings.js';
import { judge } from './verdict/verdict.js';
import { FAULTS, type IncidentKind, playWithFaults } from './match/fault-plan.js';
import { MATCH_KEYS, type MatchOptions, seatsOf } from './match/match-options.js';
import { VirtualMatch } from './match/virtual-match.js';
import type { VirtualPage } from './match/virtual-page.js';
import { SeededRandom } from './network/seeded-random.js';

/** How much happened, summed over all clients. */
export interface Activity {
  frames: number;
  /** Frames with at least one rollback. */
  rollbackFrames: number;
  rollbacks: number;
  resimulatedTicks: number;
  /** Ticks whose hash was held against the offline replay. */
  verifiedTicks: number;
  predictedSignals: number;
  cancelledSignals: number;
  movedInputs: number;
  reconnects: number;
  reloads: number;
  repairs: number;
  /** Inputs that a client refused as too many. */
  excessInputs: number;
}

export interface MatchReport extends Readonly<FaultCounts> {
  readonly seed: number;
  /** The first things that went wrong, in words. Empty if the match passed. */
  readonly problems: readonly string[];
  /** Ticks sealed, and entries in them. */
  readonly ticks: number;
  readonly inputs: number;
  /** The most virtual time that a frame of any client took, which is 0 without `tickMs`. */
  readonly longestFrameMs: number;
  readonly faults: Readonly<Partial<Record<IncidentKind, number>>>;
  readonly activity: Readonly<Activity>;
  /** Each arrival and fault, with its time. */
  readonly timeline: readonly string[];
}

/** A simulated match broke one of the engine's promises, or threw. The same options and seed repeat it. */
export class MatchFailure extends Error {
  override readonly name = 'MatchFailure';

  constructor(
    readonly seed: number,
    problems: readonly string[],
    readonly report?: MatchReport,
    options?: ErrorOptions,
  ) {
    super([`The match with seed ${seed} failed:`, ...problems].join('\n  '), options);
  }
}

/**
 * Plays a game on real clients and the real room logic, over a faulty network on virtual time, and checks
 * every client against an offline replay of the relay's log.
 */
export async function simulateMatch(options: MatchOptions): Promise<MatchReport> {
  checkOptions(options);
  const { game, seed = 1, script, throwOnFailure = true } = options;
  const random = new SeededRandom(seed);
  const match = new VirtualMatch(options, await InputCodec.create(game.schema), random.fork());
  let findings: Findings;
  try {
    await (script ? script(match) : playWithFaults(match, options, random.fork()));
    findings = await judge(match);
  } catch (cause) {
    match.close();
    throw new MatchFailure(seed, [String(cause)], undefined, { cause });
  }

  const { sealedTick: ticks, log, faults, timeline, clients } = match;
  const pages = clients.flatMap((client) => client.pages);
  const activity = sumActivity(pages);
  const longestFrameMs = Math.max(0, ...pages.map(({ totals }) => totals.longestFrameMs));
  const { counts, problems } = findings;
  const report = {
    seed,
    ...counts,
    problems,
    ticks,
    inputs: log.length,
    longestFrameMs,
    faults,
    activity,
    timeline,
  };
  if (problems.length === 0 || !throwOnFailure) return report;
  // Only the system's own error has the line that threw.
  const thrown = pages.flatMap((page) => page.failures).at(0);
  throw new MatchFailure(seed, problems, report, thrown && { cause: thrown.error });
}

function sumActivity(pages: readonly VirtualPage[]): Activity {
  const sum = (count: (page: VirtualPage) => number): number =>
    pages.reduce((total, page) => total + count(page), 0);
  return {
    frames: sum((page) => page.totals.frames),
    rollbackFrames: sum((page) => page.totals.rollbackFrames),
    rollbacks: sum((page) => page.totals.rollbacks),
    resimulatedTicks: sum((page) => page.totals.resimulatedTicks),
    verifiedTicks: sum((page) => page.record?.tickCount ?? 0),
    predictedSignals: sum((page) => page.signals?.predicted ?? 0),
    cancelledSignals: sum((page) => page.signals?.cancelled ?? 0),
    movedInputs: sum((page) => page.lockstep?.stats.movedInputs ?? 0),
    reconnects: sum((page) => page.connection.stats.reconnects),
    reloads: sum((page) => page.lockstep?.stats.reloads ?? 0),
    repairs: sum((page) => page.lockstep?.stats.repairs ?? 0),
    excessInputs: sum((page) => page.totals.excessInputs),
  };
}

function checkOptions(options: MatchOptions): void {
  checkOptionKeys('simulateMatch', options, MATCH_KEYS);
  const { seed = 1, spectators = 0, seconds = 30, secondsBetweenFaults = 6, faults = [] } = options;
  const { replicas = 0, divergences = 0, playersPerPage = 1 } = options;
  const { players, maxPlayers } = seatsOf(options);
  const whole = (value: number, min: number, max: number): boolean =>
    Number.isInteger(value) && value >= min && value <= max;
  const unknown = faults.find((fault) => !FAULTS.includes(fault));
  const rules: [boolean, string][] = [
    [whole(seed, 0, 2 ** 32 - 1), 'seed must be a whole number from 0 to 4294967295'],
    [whole(playersPerPage, 1, maxPlayers), `playersPerPage must be from 1 to maxPlayers (${maxPlayers})`],
    [
      options.script !== undefined || whole(players, 1, maxPlayers),
      `players must be from 1 to maxPlayers (${maxPlayers})`,
    ],
    [
      options.script !== undefined || (players - replicas) * playersPerPage + replicas <= maxPlayers,
      `players and playersPerPage need more slots than maxPlayers (${maxPlayers})`,
    ],
    [whole(spectators, 0, 255), 'spectators must be from 0 to 255'],
    [whole(replicas, 0, players), `replicas must be from 0 to players (${players})`],
    [whole(divergences, 0, 10_000), 'divergences must be from 0 to 10000'],
    [seconds > 0 && seconds <= 86_400, 'seconds must be above 0 and at most 86400'],
    [secondsBetweenFaults >= 0.1, 'secondsBetweenFaults must be at least 0.1'],
    [unknown === undefined, `there is no fault "${unknown}"; there are ${FAULTS.join(', ')}`],
  ];
  const broken = rules.find(([holds]) => !holds);
  if (broken) throw new RetickError('BadValue', `simulateMatch: ${broken[1]}.`);
}
