import { concatBytes } from '@noble/hashes/utils.js';
import type { LogEntry } from '../../simulation/inputs/log-entry.js';
import { badFile, Damage } from '../replay/file-errors.js';
import {
  decodeJson,
  encodeJson,
  integerIn,
  isBoolean,
  isHash,
  isText,
  isTick,
  listOf,
  objectWith,
  optional,
} from '../replay/json-record.js';
import { LogSpanCodec } from '../replay/log-span.js';
import { decodeMatchHeader, encodeMatchHeader, type MatchHeader } from '../replay/match-header.js';
import {
  bytesOf,
  encodePreamble,
  encodeRecord,
  type FileFormat,
  readRecords,
} from '../replay/record-file.js';
import { StoredState } from '../replay/stored-state.js';

export const REPORT_FORMAT: FileFormat = { magic: 'RTKD', version: 1, noun: 'desync report' };

const ReportRecord = {
  Header: 1,
  Summary: 2,
  AgreedState: 3,
  Log: 4,
  Here: 5,
  There: 6,
  End: 7,
} as const;

/** The hash of the state as one system left it. */
export interface SystemHash {
  readonly system: string;
  readonly hash: string;
}

/** One of the two clients that disagreed. */
export interface DesyncSide {
  /** -1 for a spectator. */
  readonly slot: number;
  /** The client's own words, such as a user agent string. A player's copy has only the engine and its version. */
  readonly platform: string;
  /** Its hash of the first differing tick, in the match. */
  readonly hash: string;
  /** What it got when it ran that tick again, system by system. Empty if it could not. */
  readonly rerun: readonly SystemHash[];
  /** Whether that second run ended at `hash`. */
  readonly reproduced: boolean;
  /** Its states in the match: of the first differing tick, of one soon after, or both. */
  readonly results: readonly StoredState[];
}

/** Everything known about one desync. */
export interface DesyncReport extends MatchHeader {
  /** The first tick that differed. */
  readonly tick: number;
  /** False if the clients' memory did not reach back to a tick that they agreed on. */
  readonly narrowed: boolean;
  /** The last state that both had, or one a few ticks before it. */
  readonly agreedState?: StoredState;
  /** The inputs from the agreed state to the last result. */
  readonly inputs: readonly LogEntry[];
  /** Neither side had a majority, so `here` and `there` say nothing of who was right. */
  readonly tie?: boolean;
  /** The client whose state the match kept. */
  readonly here: DesyncSide;
  /** The client that was repaired. */
  readonly there: DesyncSide;
}

interface Summary extends Pick<DesyncReport, 'tick' | 'narrowed' | 'tie'> {
  readonly here: Omit<DesyncSide, 'results'>;
  readonly there: Omit<DesyncSide, 'results'>;
}

const isRerun = listOf(objectWith({ system: isText, hash: isHash }));

const isSide = objectWith({
  slot: integerIn(-1, 255),
  platform: isText,
  hash: isHash,
  rerun: isRerun,
  reproduced: isBoolean,
});
const isSummary = objectWith({
  tick: isTick,
  narrowed: isBoolean,
  tie: optional(isBoolean),
  here: isSide,
  there: isSide,
});

export function encodeDesyncReport(report: DesyncReport): Uint8Array {
  const { tick, narrowed, tie, agreedState, inputs } = report;
  const { results: resultsHere, ...here } = report.here;
  const { results: resultsThere, ...there } = report.there;
  const summary: Summary = { tick, narrowed, tie: tie || undefined, here, there };
  const parts = [
    encodePreamble(REPORT_FORMAT, report.schema.hash),
    encodeRecord(ReportRecord.Header, encodeMatchHeader(report)),
    encodeRecord(ReportRecord.Summary, encodeJson(summary)),
  ];
  if (agreedState) {
    const span = { afterTick: agreedState.tick, lastTick: Math.max(tick, inputs.at(-1)?.tick ?? 0) };
    parts.push(
      encodeRecord(ReportRecord.AgreedState, agreedState.encode()),
      encodeRecord(ReportRecord.Log, new LogSpanCodec(report).encode({ ...span, entries: inputs })),
    );
  }
  return concatBytes(
    ...parts,
    ...resultsHere.map((state) => encodeRecord(ReportRecord.Here, state.encode())),
    ...resultsThere.map((state) => encodeRecord(ReportRecord.There, state.encode())),
    encodeRecord(ReportRecord.End),
  );
}

/** Checks the whole file, and throws if it is damaged or cut short. */
export function parseDesyncReport(file: Uint8Array | ArrayBuffer): DesyncReport {
  const bytes = bytesOf(file);
  let header: MatchHeader | undefined;
  let summary: Summary | undefined;
  let agreedState: StoredState | undefined;
  let inputs: readonly LogEntry[] | undefined;
  let ended = false as boolean;
  const here: StoredState[] = [];
  const there: StoredState[] = [];

  const { schemaHash, wholeBytes } = readRecords(REPORT_FORMAT, bytes, ({ kind, body }) => {
    if (ended) throw new Damage('it comes after the end');
    if (!header) {
      if (kind !== ReportRecord.Header) throw new Damage('the header is missing');
      header = decodeMatchHeader(body);
    } else if (!summary) {
      if (kind !== ReportRecord.Summary) throw new Damage('the summary is missing');
      summary = decodeJson(body, isSummary, 'summary') as Summary;
    } else if (kind === ReportRecord.AgreedState && !agreedState) {
      agreedState = StoredState.decode(body);
    } else if (agreedState && !inputs) {
      const span = kind === ReportRecord.Log ? new LogSpanCodec(header).decode(body) : undefined;
      if (
        span?.afterTick !== agreedState.tick ||
        summary.tick <= span.afterTick ||
        summary.tick > span.lastTick
      ) {
        throw new Damage('the inputs do not lead from the agreed state to the desync');
      }
      inputs = span.entries;
    } else if (kind === ReportRecord.Here) here.push(StoredState.decode(body));
    else if (kind === ReportRecord.There) there.push(StoredState.decode(body));
    else if (kind === ReportRecord.End) ended = true;
    else throw new Damage(`a record of kind ${kind} does not belong here`);
  });

  if (!header || !summary || !ended)
    throw badFile(`The desync report is cut short, at byte ${bytes.length}.`);
  if (wholeBytes < bytes.length) {
    throw badFile(`The desync report is damaged: it goes on after its end, at byte ${wholeBytes}.`);
  }
  if (header.schema.hash !== schemaHash) {
    throw badFile('The desync report is damaged: its schema hash is not that of the schema inside it.');
  }
  return {
    ...header,
    tick: summary.tick,
    narrowed: summary.narrowed,
    tie: summary.tie,
    agreedState,
    inputs: inputs ?? [],
    here: { ...summary.here, results: here },
    there: { ...summary.there, results: there },
  };
}
