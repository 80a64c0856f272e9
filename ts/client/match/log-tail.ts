import {
  type Bundle,
  encodeRelayMessage,
  type LogEntry,
  type LogProof,
  pack,
  type Transfer,
} from '../../protocol/index.js';

/** Bounds the tail while the relays' directory is down: at least several minutes of a busy match. */
const MAX_ENTRIES = 200_000;

/** The end of the log that the relays have not stored yet, kept for a relay that takes the room over. */
export class LogTail {
  private entries: LogEntry[] = [];
  /** The copy has every entry for later ticks. */
  private completeAfterTick = 0;
  private provenTick = 0;
  private proof?: LogProof;

  /** The log is about to be sent again after `tick`. Unless it `continues`, what came before is not ours. */
  restart(tick: number, continues: boolean): void {
    this.entries = continues ? this.entries.filter((entry) => entry.tick <= tick) : [];
    if (continues) return;
    this.completeAfterTick = this.provenTick = tick;
    this.proof = undefined;
  }

  append({ sealedTick, entries, proof }: Bundle): void {
    for (const entry of entries) this.entries.push(entry);
    if (proof) [this.proof, this.provenTick] = [proof, sealedTick];
    const overflows = this.entries.length > MAX_ENTRIES;
    const keepAfterTick = overflows ? sealedTick : (this.proof?.storedTick ?? sealedTick);
    if (keepAfterTick <= this.completeAfterTick) return;
    this.completeAfterTick = keepAfterTick;
    if (this.entries.length > 0) this.entries = this.entries.filter((entry) => entry.tick > keepAfterTick);
  }

  /** The answer to a `TailRequest`. */
  offer(afterTick: number): Transfer {
    const { provenTick: sealedTick, proof } = this;
    const entries = this.entries.filter(({ tick }) => tick > afterTick && tick <= sealedTick);
    const bundle = encodeRelayMessage({ type: 'Bundle', sealedTick, entries, proof });
    return pack('log', Math.max(afterTick, this.completeAfterTick), bundle);
  }
}
