import {
  decodeStretch,
  type Hello,
  ProtocolError,
  type Timer,
  type Transfer,
} from '../../ts/network/protocol/index.js';
import type { Link, RoomEnvironment } from '../room/environment.js';
import type { RoomRecord } from '../room/room-record.js';
import { sha256Hex } from '../support/sha256.js';
import { unpackQuickly } from '../support/pack.js';
import { authenticTail, joined, type LogTail, withTail } from './log-tail.js';

const COLLECTION_MS = 2000;

/** Gathers the ticks that a dead relay sealed after it last stored a room: from the directory, and from the clients. */
export class TailCollection {
  readonly result: Promise<RoomRecord>;
  private resolve!: (record: RoomRecord) => void;
  private readonly timer: Timer;
  /** Token hashes of the members who have not made their offer. */
  private readonly awaited: Set<string>;
  private longest: LogTail | undefined;

  constructor(
    private readonly env: RoomEnvironment,
    private readonly record: RoomRecord,
    appended: readonly Uint8Array[],
  ) {
    this.longest = authenticTail(record, joined(appended.map(decodeStretch), record.facts.epoch));
    this.result = new Promise((resolve) => (this.resolve = resolve));
    this.timer = env.clock.schedule(() => this.finish(), COLLECTION_MS);
    const readers = record.facts.members.filter(
      ({ role, hostSlot }) => role !== 'replica' && hostSlot === undefined,
    );
    this.awaited = new Set(readers.map((member) => member.tokenHash));
    if (this.awaited.size === 0) this.finish();
  }

  /** Only members are asked, so that a stranger cannot make the relay unpack anything. */
  invite(link: Link, { position, resumeToken = '' }: Hello): void {
    const { plan, sealedTick } = this.record.facts;
    const tokenHash = sha256Hex(resumeToken);
    if (position?.matchId !== plan.matchId || !this.awaited.has(tokenHash)) return;
    link.handler = { ...link.handler, onTransfer: (offer) => this.consider(tokenHash, offer) };
    link.expectTransfer('log');
    link.send({ type: 'TailRequest', afterTick: sealedTick });
  }

  finish(): void {
    this.timer.cancel();
    this.awaited.clear();
    this.resolve(this.longest ? withTail(this.record, this.longest) : this.record);
  }

  private consider(tokenHash: string, offer: Transfer): void {
    if (!this.awaited.delete(tokenHash)) return;
    // A tail is a few seconds of the log, and unpacking it holds up every room.
    if (offer.unpackedBytes > this.env.limits.logBytes / 4)
      throw new ProtocolError('The log tail is too long');
    const tail = authenticTail(this.record, decodeStretch(unpackQuickly(offer)));
    if (tail && tail.sealedTick > (this.longest?.sealedTick ?? 0)) this.longest = tail;
    if (this.awaited.size === 0) this.finish();
  }
}
