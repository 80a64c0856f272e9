import { weightOf } from '../../ts/network/log/archive.js';
import type { MatchLog } from '../../ts/network/log/match-log.js';
import {
  type Encoder,
  encodeRelayMessage,
  encodeStretch,
  type LogProof,
  OutgoingStream,
  type RelayMessage,
  type SyncCause,
  type Transfer,
} from '../../ts/network/protocol/index.js';
import { packQuickly } from '../support/pack.js';
import type { Member } from './member.js';
import type { Roster } from './roster.js';

/** Sends the log to the members: a backlog to one that arrives, and then a bundle each tick to all. */
export class Feed {
  constructor(
    private readonly log: MatchLog,
    private readonly roster: Roster,
    private readonly prove: () => LogProof | undefined,
  ) {}

  /** The first position that may have to be sent again. */
  get unsettledPosition(): number {
    const positions = this.roster.members.map(({ link, stream, readsLog }) =>
      link && stream && readsLog ? stream.settled : Infinity,
    );
    return positions.reduce((a, b) => Math.min(a, b), this.log.end);
  }

  broadcast(message: RelayMessage, members = this.roster.members): void {
    const bytes = encodeRelayMessage(message);
    for (const member of members) member.link?.sendEncoded(bytes);
  }

  /** A datagram may overtake the socket's call for a vote, and so repeats it to those who have not answered. */
  sendBundle(call?: { readonly tick: number; readonly answers: ReadonlyMap<Member, unknown> }): void {
    const encode = this.bundleEncoder();
    const withCall: Encoder | undefined =
      call && ((start) => [encodeRelayMessage({ type: 'VoteCall', tick: call.tick }), ...encode(start)]);
    for (const member of this.roster.members) {
      const { link, stream } = member;
      if (!link || !stream || !member.readsLog) continue;
      const isCalled = withCall && member.votes && !call?.answers.has(member) && link.onDatagrams;
      stream.send(link, this.log.end, isCalled ? withCall : encode);
    }
  }

  /** Sends all that is left by the socket, before a message there that counts on it. */
  flush(): void {
    const encode = this.bundleEncoder();
    for (const { link, stream, readsLog } of this.roster.members)
      if (link && readsLog) stream?.flush(link, this.log.end, encode);
  }

  /** Sends a member the log again after a state, of which it may hold some already, or after a tick that it has. */
  sendSync(member: Member, cause: SyncCause, from: Transfer | number, heldBytes = 0): void {
    const { link } = member;
    const { log } = this;
    if (!link) return;
    const state = typeof from === 'number' ? undefined : from;
    const tick = typeof from === 'number' ? from : from.tick;
    const entries = log.after(tick);
    const backlog = encodeStretch({ sealedTick: log.sealedTick, entries, proof: this.prove() });

    member.stream?.flush(link, log.end, this.bundleEncoder());
    member.stream ??= new OutgoingStream(log.end);
    const syncing = (member.syncing = { cause, state });
    link.cancelTransfers('state', 'log');
    link.send({ type: 'Sync', id: ++member.syncId, cause, tick, hasState: !!state, position: log.end });
    if (state) link.sendTransfer(state, { heldBytes });
    link.sendTransfer(packQuickly('log', tick, backlog), {
      workBytes: weightOf(entries),
      onDelivered: () => void (member.syncing === syncing && (member.syncing = undefined)),
    });
  }

  /** Members at one position share one encoding, as all on the socket are. */
  private bundleEncoder(): Encoder {
    const { log } = this;
    const proof = this.prove();
    let lastStart = -1;
    let messages: readonly Uint8Array[] = [];
    return (start) => {
      if (start === lastStart) return messages;
      const bundle = {
        type: 'Bundle',
        start,
        sealedTick: log.sealedTick,
        entries: log.from(start),
        proof,
      } as const;
      lastStart = start;
      return (messages = [encodeRelayMessage(bundle)]);
    };
  }
}
