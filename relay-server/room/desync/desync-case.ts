import type { DesyncReport, DesyncSide } from '../../../ts/network/desync/desync-report.js';
import type { Evidence, EvidenceRequest, Trail } from '../../../ts/network/protocol/desync-messages.js';
import type { LogEntry } from '../../../ts/network/protocol/index.js';
import type { MatchHeader } from '../../../ts/network/replay/match-header.js';
import { StoredState } from '../../../ts/network/replay/stored-state.js';

export interface Testimony {
  readonly slot: number;
  readonly trail: Trail;
}

/** The sealed inputs of the ticks from `afterTick + 1` to `lastTick`. */
export interface KnownLog {
  readonly afterTick: number;
  readonly lastTick: number;
  readonly entries: readonly LogEntry[];
}

/** What two clients' trails show about a mismatch, and the report that their evidence makes. */
export class DesyncCase {
  private readonly resultTick: number | undefined;

  private constructor(
    private readonly here: Testimony,
    private readonly there: Testimony,
    private readonly log: KnownLog,
    private readonly tick: number,
    private readonly narrowed: boolean,
  ) {
    const keptThere = new Set(there.trail.keptTicks);
    this.resultTick = here.trail.keptTicks.find(
      (kept) => kept >= tick && kept <= log.lastTick && keptThere.has(kept),
    );
  }

  /** Walks back from the mismatch to where it began. Gives nothing if the trails do not bear it out. */
  static narrow(
    mismatchTick: number,
    here: Testimony,
    there: Testimony,
    log: KnownLog,
    firstTick = 0,
  ): DesyncCase | undefined {
    const bothHave = (tick: number): boolean => !!hashAt(here.trail, tick) && !!hashAt(there.trail, tick);
    const differs = (tick: number): boolean =>
      bothHave(tick) && hashAt(here.trail, tick) !== hashAt(there.trail, tick);
    if (!differs(mismatchTick)) return undefined;
    let tick = mismatchTick;
    while (differs(tick - 1)) tick--;
    return new DesyncCase(here, there, log, tick, tick === firstTick || bothHave(tick - 1));
  }

  requestFor(side: 'here' | 'there'): EvidenceRequest {
    const { tick, resultTick } = this;
    const baseTick = this.baseTickOf(this[side]);
    const log = { sealedTick: tick, entries: this.inputsBetween(baseTick ?? tick, tick) };
    return { type: 'EvidenceRequest', tick, baseTick, sendBase: side === 'here', resultTick, log };
  }

  /** Makes do without the evidence of a client that gave none. */
  report(header: MatchHeader, here: Evidence | undefined, there: Evidence | undefined): DesyncReport {
    const { tick, narrowed } = this;
    const base = storedState(here?.base);
    const agreedState = base?.tick === this.baseTickOf(this.here) ? base : undefined;
    return {
      ...header,
      tick,
      narrowed,
      agreedState,
      inputs: agreedState ? this.inputsBetween(agreedState.tick, this.resultTick ?? tick) : [],
      here: this.sideOf(this.here, here),
      there: this.sideOf(this.there, there),
    };
  }

  private sideOf({ slot, trail }: Testimony, evidence: Evidence | undefined): DesyncSide {
    const results = (evidence?.results ?? []).flatMap((bytes) => storedState(bytes) ?? []);
    return {
      slot,
      platform: trail.platform,
      hash: hashAt(trail, this.tick) as string,
      rerun: evidence?.rerun ?? [],
      reproduced: evidence?.reproduced ?? false,
      results: results.filter(({ tick }) => tick === this.tick || tick === this.resultTick),
    };
  }

  /** The newest state that a client kept from before the desync, if the log reaches back to it. */
  private baseTickOf({ trail }: Testimony): number | undefined {
    if (!this.narrowed) return undefined;
    const earliest = Math.max(this.log.afterTick, trail.firstTick);
    return trail.keptTicks.findLast((kept) => kept >= earliest && kept < this.tick);
  }

  private inputsBetween(afterTick: number, lastTick: number): LogEntry[] {
    return this.log.entries.filter(({ tick }) => tick > afterTick && tick <= lastTick);
  }
}

function hashAt(trail: Trail, tick: number): string | undefined {
  return trail.hashes[tick - trail.firstTick];
}

/** A client's bad state is left out, so that it cannot make the rest of the report unreadable. */
function storedState(bytes: Uint8Array | undefined): StoredState | undefined {
  try {
    return bytes && StoredState.decode(bytes);
  } catch {
    return undefined;
  }
}
