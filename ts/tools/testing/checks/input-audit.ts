import type { Schema } from '../../../../schema/model.js';
import { Control, type LogEntry, type Welcome } from '../../../network/protocol/index.js';
import type { Findings } from './findings.js';

/** What one page asked of the engine while it held one seat, noted where the game calls `addRPC`. */
export class Stint {
  /** True if the page kept the seat until all its inputs had had time to arrive. */
  complete = false;
  /** Ordinary inputs in order. */
  readonly taps: string[] = [];
  /** The successive values of each held type. */
  readonly holds = new Map<number, string[]>();
  /** How many inputs of each type the client itself refused, as too many. */
  readonly refused = new Map<number, number>();

  constructor(
    readonly clientName: string,
    readonly welcome: Pick<Welcome, 'slot' | 'playerId' | 'joinTick' | 'lastSeq'>,
    /** What is compared of a payload. */
    readonly describe: (type: number, payload: Uint8Array) => string,
  ) {}

  tap(type: number, payloadHex: string): void {
    this.taps.push(`${type}:${payloadHex}`);
  }

  refuse(type: number): void {
    this.refused.set(type, (this.refused.get(type) ?? 0) + 1);
  }

  hold(type: number, payloadHex: string): void {
    const values = this.holds.get(type) ?? [];
    if (values.at(-1) !== payloadHex) values.push(payloadHex);
    this.holds.set(type, values);
  }
}

export interface InputEvidence {
  readonly schema: Schema;
  readonly log: readonly (readonly LogEntry[])[];
  readonly stints: readonly Stint[];
  /** How many inputs the game's own hook refused, by player id. */
  readonly hookRefusals: ReadonlyMap<string, number>;
}

/** Checks that the log has each input once and in order, and that what a player still holds is in force. */
export function auditInputs(evidence: InputEvidence, findings: Findings): void {
  for (const stint of evidence.stints) {
    const entries = entriesOf(stint, evidence);
    const logged = new Stint(stint.clientName, stint.welcome, stint.describe);
    const inputs = entries.filter(({ type }) => type < Control.Join).sort((a, b) => a.seq - b.seq);
    for (const { type, payload } of inputs) {
      if (evidence.schema.inputs[type].held) logged.hold(type, stint.describe(type, payload));
      else logged.tap(type, stint.describe(type, payload));
    }

    const excused = evidence.hookRefusals.get(stint.welcome.playerId) ?? 0;
    const taps = compareTaps(stint, logged);
    const tallies = [taps, ...[...stint.holds.keys()].map((type) => compareHolds(type, stint, logged))];
    // A refused value between two equal ones hides the second as well.
    const lost = tallies.reduce((sum, tally) => sum + tally.lost, 0) - 2 * excused;
    const extra = tallies.reduce((sum, tally) => sum + tally.extra, 0);
    const reordered = inputs.filter(
      (input, index) => index > 0 && input.tick < inputs[index - 1].tick,
    ).length;
    const stale = stint.complete && excused === 0 ? countReleased(stint, entries) : 0;

    const tell = (count: number, what: string): void => {
      if (count > 0) findings.add('lostInputs', `${stint.clientName}: ${count} inputs ${what}`, count);
    };
    tell(lost, 'never reached the log');
    tell(extra, 'are in the log twice, or were never made');
    tell(taps.overstated, 'were said to be refused as too many, but are in the log');
    tell(reordered, 'landed before an earlier one');
    tell(stale, 'are still held, but were zeroed and not sent again');
  }
}

/** A page's entries: those of its seat, after an earlier page's and before a later one's. */
function entriesOf(stint: Stint, { log, stints }: InputEvidence): LogEntry[] {
  const { slot, joinTick, lastSeq, playerId } = stint.welcome;
  const next = stints.slice(stints.indexOf(stint) + 1).find(({ welcome }) => welcome.playerId === playerId);
  const finalSeq = next?.welcome.lastSeq ?? Infinity;
  const entries: LogEntry[] = [];
  for (let tick = joinTick; tick < log.length; tick++) {
    for (const entry of log[tick] ?? []) {
      if (entry.slot !== slot) continue;
      if (entry.type === Control.Leave) return entries;
      if (entry.type === Control.Release || (entry.seq > lastSeq && entry.seq <= finalSeq))
        entries.push(entry);
    }
  }
  return entries;
}

interface Tally {
  readonly lost: number;
  readonly extra: number;
}

/** Each ordinary input is either in the log or was refused as too many, and never both. */
function compareTaps(made: Stint, logged: Stint): Tally & { overstated: number } {
  const { lost, extra } = compare(made.taps, logged.taps, made.complete);
  let [refused, overstated] = [0, 0];
  for (const [type, count] of made.refused) {
    if (made.holds.has(type)) continue;
    const countIn = ({ taps }: Stint): number => taps.filter((tap) => tap.startsWith(`${type}:`)).length;
    refused += count;
    overstated += Math.max(0, count + countIn(logged) - countIn(made));
  }
  return { lost: Math.max(0, lost - refused + overstated), extra, overstated };
}

/** A held value that was refused as too many may be overtaken by the next, but the last must get through. */
function compareHolds(type: number, made: Stint, logged: Stint): Tally {
  const [values, inLog] = [made, logged].map(({ holds }) => holds.get(type) ?? []);
  const { lost, extra } = compare(values, inLog, made.complete);
  const lastIsMissing = made.complete && values.at(-1) !== inLog.at(-1);
  return { lost: Math.max(Number(lastIsMissing), lost - 2 * (made.refused.get(type) ?? 0)), extra };
}

/** The last inputs of a page that was closed, or that lost its seat, may have gone with it. */
function compare(made: string[], logged: string[], complete: boolean): Tally {
  let [next, lost, extra] = [0, 0, 0];
  for (const input of logged) {
    const found = made.indexOf(input, next);
    if (found < 0) extra++;
    else [lost, next] = [lost + found - next, found + 1];
  }
  return { lost: lost + (complete ? made.length - next : 0), extra };
}

function countReleased(stint: Stint, entries: readonly LogEntry[]): number {
  const sinceRelease = entries.slice(entries.findLastIndex(({ type }) => type === Control.Release) + 1);
  return [...stint.holds.keys()].filter((held) => !sinceRelease.some(({ type }) => type === held)).length;
}
