import type { Schema } from '../../../schema/model.js';
import { Control, type LogEntry, toHex, type Welcome } from '../../protocol/index.js';
import type { Findings } from './findings.js';

/** What one page asked of the engine while it held one seat, noted where the game calls `addRPC`. */
export class Stint {
  /** True if the page kept the seat until all its inputs had had time to arrive. */
  complete = false;
  /** Ordinary inputs in order. */
  readonly taps: string[] = [];
  /** The successive values of each held type. */
  readonly holds = new Map<number, string[]>();

  constructor(
    readonly clientName: string,
    readonly welcome: Welcome,
  ) {}

  tap(type: number, payloadHex: string): void {
    this.taps.push(`${type}:${payloadHex}`);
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
    const logged = new Stint(stint.clientName, stint.welcome);
    const inputs = entries.filter(({ type }) => type < Control.Join).sort((a, b) => a.seq - b.seq);
    for (const { type, payload } of inputs) {
      if (evidence.schema.inputs[type].held) logged.hold(type, toHex(payload));
      else logged.tap(type, toHex(payload));
    }

    const lanes = [...stint.holds].map(([type, values]) =>
      compare(values, logged.holds.get(type) ?? [], stint.complete),
    );
    lanes.push(compare(stint.taps, logged.taps, stint.complete));
    const excused = evidence.hookRefusals.get(stint.welcome.playerId) ?? 0;
    // A refused value between two equal ones hides the second as well.
    const lost = lanes.reduce((sum, lane) => sum + lane.lost, 0) - 2 * excused;
    const extra = lanes.reduce((sum, lane) => sum + lane.extra, 0);
    const reordered = inputs.filter(
      (input, index) => index > 0 && input.tick < inputs[index - 1].tick,
    ).length;
    const stale = stint.complete && excused === 0 ? countReleased(stint, entries) : 0;

    const tell = (count: number, what: string): void => {
      if (count > 0) findings.add('lostInputs', `${stint.clientName}: ${count} inputs ${what}`, count);
    };
    tell(lost, 'never reached the log');
    tell(extra, 'are in the log twice, or were never made');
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

/** The last inputs of a page that was closed, or that lost its seat, may have gone with it. */
function compare(made: string[], logged: string[], complete: boolean): { lost: number; extra: number } {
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
