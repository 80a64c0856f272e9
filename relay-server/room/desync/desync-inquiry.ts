import { encodeDesyncReport } from '../../../ts/network/desync/desync-report.js';
import {
  type DesyncMessage,
  type Evidence,
  MAX_EVIDENCE_BYTES,
  packDesyncMessage,
  type Trail,
  TRAIL_TICKS,
  unpackDesyncMessage,
} from '../../../ts/network/protocol/desync-messages.js';
import {
  type Channel,
  type HashVerdict,
  ProtocolError,
  type Transfer,
} from '../../../ts/network/protocol/index.js';
import type { DesyncReportFile } from '../../hooks.js';
import type { Link } from '../environment.js';
import type { Member } from '../member.js';
import type { RoomObserver, RoomView } from '../observer.js';
import { unpackQuickly } from '../../support/pack.js';
import { DesyncCase, type KnownLog } from './desync-case.js';
import { forPlayers } from './players-copy.js';

/** A game that desyncs once usually does so again, for the same reason. */
export const MAX_INQUIRIES_PER_ROOM = 4;
const PATIENCE_SECONDS = 20;

interface Witness {
  readonly member: Member;
  trail?: Trail;
  evidence?: Evidence;
  /** False once nothing more will come from it. */
  awaited: boolean;
}

interface Inquiry {
  readonly mismatchTick: number;
  readonly deadlineTick: number;
  readonly log: KnownLog;
  readonly here: Witness;
  readonly there: Witness;
  readonly tie: boolean;
  narrowed?: DesyncCase;
}

/** On a hash mismatch, questions one client from each side and makes a report of their answers. */
export class DesyncInquiry implements RoomObserver {
  private open: Inquiry | undefined;
  private inquiries = 0;
  /** Clients start a new trail when they are questioned, and need time to fill it. */
  private restUntilTick = 0;
  private download = packDesyncMessage(0, { type: 'ReportFile', file: new Uint8Array(0) });
  private served = new WeakSet<Link>();

  constructor(
    private readonly room: RoomView,
    private readonly onFinished: (report: DesyncReportFile) => void,
  ) {}

  onVerdict({ tick, agreeing, differing, tie }: HashVerdict): void {
    if (differing.length === 0) return;
    const connected = this.room.members.filter(({ link }) => link);
    const here = connected.find(({ slot }) => agreeing.includes(slot));
    this.begin(
      tick,
      here,
      connected.find(({ slot }) => differing.some((other) => other.slot === slot)),
      tie,
    );
  }

  onRerun(tick: number, leader: Member | undefined, other: Member | undefined): void {
    this.begin(tick, leader, other, true);
  }

  /** A vote on a checkpoint may find a desync before any hash does. */
  onRepair(member: Member): void {
    const { checkpoint, members } = this.room;
    const here = members.find((other) => other.link && other.seated && other.readsLog && !other.diverged);
    if (checkpoint) this.begin(checkpoint.tick, here, member, false);
  }

  onReport(member: Member, transfer: Transfer): void {
    const witness = this.witnessOf(member);
    if (!this.open || !witness?.awaited || transfer.tick !== this.open.mismatchTick) return;
    const answer = readAnswer(transfer);
    if (answer?.type === 'Trail' && !witness.trail) witness.trail = answer;
    else if (answer?.type === 'Evidence' && this.open.narrowed) witness.evidence = answer;
    witness.awaited = answer !== undefined && answer === witness.trail;
    this.proceed(this.open);
  }

  onDisconnected(member: Member): void {
    const witness = this.witnessOf(member);
    if (!this.open || !witness) return;
    witness.awaited = false;
    this.proceed(this.open);
  }

  onSealed(tick: number): void {
    if (this.open && tick >= this.open.deadlineTick) this.finish(this.open);
  }

  onClosed(): void {
    if (this.open) this.finish(this.open);
  }

  onExtension({ link, readsLog }: Member, channel: Channel): void {
    if (channel !== 'desync' || !link || !readsLog || this.served.has(link)) return;
    this.served.add(link);
    link.sendTransfer(this.download);
  }

  private begin(tick: number, agreed: Member | undefined, outvoted: Member | undefined, tie: boolean): void {
    if (!agreed || !outvoted || this.open || tick < this.restUntilTick) return;
    if (this.inquiries === MAX_INQUIRIES_PER_ROOM) return;
    const [here, there] = [agreed, outvoted].map((member) => ({ member, awaited: true }));
    const { context, header, logBaseTick } = this.room;
    const afterTick = Math.max(logBaseTick, tick - TRAIL_TICKS);
    const lastTick = Math.min(context.tick, tick + TRAIL_TICKS);
    const log = { afterTick, lastTick, entries: this.room.sealedAfter(afterTick) };
    const deadlineTick = context.tick + PATIENCE_SECONDS * header.config.fps;
    this.open = { mismatchTick: tick, deadlineTick, log, here, there, tie };
    this.inquiries++;
    this.restUntilTick = context.tick + TRAIL_TICKS;
    for (const { member } of [here, there]) ask(member, tick, { type: 'TrailRequest' });
  }

  private witnessOf(member: Member): Witness | undefined {
    return [this.open?.here, this.open?.there].find((witness) => witness?.member === member);
  }

  private proceed(inquiry: Inquiry): void {
    const { mismatchTick, here, there, log } = inquiry;
    if (!inquiry.narrowed) {
      if ([here, there].some(({ trail, awaited }) => !trail && !awaited)) return this.finish(inquiry);
      if (!here.trail || !there.trail) return;
      const narrowed = DesyncCase.narrow(
        mismatchTick,
        { slot: here.member.slot, trail: here.trail },
        { slot: there.member.slot, trail: there.trail },
        log,
        this.room.header.firstTick,
      );
      if (!narrowed) return this.finish(inquiry);
      inquiry.narrowed = narrowed;
      if (here.awaited) ask(here.member, mismatchTick, narrowed.requestFor('here'));
      if (there.awaited) ask(there.member, mismatchTick, narrowed.requestFor('there'));
    }
    if (!here.awaited && !there.awaited) this.finish(inquiry);
  }

  private finish({ mismatchTick, narrowed, here, there, tie }: Inquiry): void {
    this.open = undefined;
    if (!narrowed) return;
    const report = { ...narrowed.report(this.room.header, here.evidence, there.evidence), tie };
    const file = encodeDesyncReport(forPlayers(report));
    this.download = packDesyncMessage(mismatchTick, { type: 'ReportFile', file });
    this.served = new WeakSet();
    const notice = packDesyncMessage(mismatchTick, { type: 'ReportNotice', tick: report.tick });
    for (const { link, readsLog } of this.room.members) if (readsLog) link?.sendTransfer(notice);
    this.onFinished({ tick: report.tick, bytes: encodeDesyncReport(report) });
  }
}

function ask({ link }: Member, mismatchTick: number, question: DesyncMessage): void {
  link?.expectTransfer('report');
  link?.sendTransfer(packDesyncMessage(mismatchTick, question));
}

function readAnswer(transfer: Transfer): DesyncMessage | undefined {
  if (transfer.unpackedBytes > MAX_EVIDENCE_BYTES) return undefined;
  try {
    return unpackDesyncMessage(transfer, unpackQuickly);
  } catch (error) {
    if (error instanceof ProtocolError) return undefined;
    throw error;
  }
}
