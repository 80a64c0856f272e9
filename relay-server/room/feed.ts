import {
  encodeRelayMessage,
  type LogProof,
  type RelayMessage,
  type SyncCause,
  type Transfer,
} from '../../ts/protocol/index.js';
import { packQuickly } from '../support/pack.js';
import type { MatchLog } from './match-log.js';
import type { Member } from './member.js';
import type { Roster } from './roster.js';
import { weightOf } from './sealed-log.js';

/** Sends the log to the members: a backlog to one that arrives, and then a bundle each tick to all. */
export class Feed {
  constructor(
    private readonly log: MatchLog,
    private readonly roster: Roster,
    private readonly prove: () => LogProof | undefined,
  ) {}

  broadcast(message: RelayMessage, members = this.roster.members): void {
    const bytes = encodeRelayMessage(message);
    for (const member of members) member.link?.sendEncoded(bytes);
  }

  sendStart(firstTick: number, roomTimeMs: number): void {
    // The log has moved to later ticks, so that all of it is unsent again.
    if (firstTick > 0) for (const member of this.roster.members) member.entriesAhead = 0;
    this.broadcast({ type: 'Start', firstTick, roomTimeMs });
  }

  sendBundle(): void {
    const { sealedTick } = this.log;
    const entries = this.log.takeUnsent();
    const proof = this.prove();
    const bytes = encodeRelayMessage({ type: 'Bundle', sealedTick, entries, proof });
    for (const member of this.roster.members) {
      if (!member.link || !member.readsLog) continue;
      if (member.entriesAhead === 0) member.link.sendEncoded(bytes);
      else
        member.link.send({ type: 'Bundle', sealedTick, entries: entries.slice(member.entriesAhead), proof });
      member.entriesAhead = 0;
    }
  }

  /** Restarts a member's log after a state, or after a tick that it already has. */
  sendSync(member: Member, cause: SyncCause, from: Transfer | number): void {
    const { sealedTick } = this.log;
    const hasState = typeof from !== 'number';
    const tick = hasState ? from.tick : from;
    const entries = this.log.allAfter(tick);
    const bundle = encodeRelayMessage({ type: 'Bundle', sealedTick, entries, proof: this.prove() });
    const backlog = packQuickly('log', tick, bundle);
    member.entriesAhead = this.log.unsent.length;
    member.link?.send({ type: 'Sync', id: ++member.syncId, cause, tick, hasState });
    member.link?.sendTransfers(hasState ? [from, backlog] : [backlog], weightOf(entries));
  }
}
