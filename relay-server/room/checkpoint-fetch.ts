import { type Chunk, TransferReceiver } from '../../ts/network/protocol/index.js';
import { type RoomEnvironment, uploadLimits } from './environment.js';
import type { Member } from './member.js';

/** How long an upload may stand still before the next holder is asked as well, and before all are given up. */
const TURN_MS = 2000;
const TIMEOUT_MS = 30_000;
/** One that moves has this long to itself, so that a trickle cannot hold up a room with quicker links. */
const LONG_TURN_MS = 20_000;
/** An upload that takes less is no reason to pass its sender over. */
const BRISK_UPLOAD_MS = 1000;

interface Upload {
  readonly receiver: TransferReceiver;
  readonly sinceMs: number;
  /** False once its socket has been replaced, so that it has to be asked again. */
  asked: boolean;
}

/** Fetches one tick's state from those who voted for it. Bytes arriving count as life, however slowly they come. */
export class CheckpointFetch {
  /** The size that a holder gave, if it was past the limit. */
  tooLarge: Pick<Chunk, 'packedBytes' | 'unpackedBytes'> | undefined;
  private readonly uploads = new Map<Member, Upload>();
  private readonly refused = new Set<Member>();
  private heldBytes = 0;
  private movedAtMs = -Infinity;
  private askedAtMs = -Infinity;

  constructor(
    private readonly env: RoomEnvironment,
    private readonly tick: number,
    /** Taking turns spreads the cost of uploading over the players. */
    private readonly turn: number,
  ) {}

  onReconnected(member: Member): void {
    const upload = this.uploads.get(member);
    if (upload) upload.asked = false;
  }

  onTooLarge(member: Member, size: Chunk): void {
    this.tooLarge = size;
    this.giveUpOn(member);
  }

  giveUpOn(member: Member): void {
    this.refused.add(member);
    this.uploads.delete(member);
  }

  /** Notes how long the member's link took. */
  onUploaded(member: Member): void {
    const nowMs = (this.movedAtMs = this.env.clock.now());
    member.uploadMs = nowMs - (this.uploads.get(member)?.sinceMs ?? nowMs);
  }

  /** Frees the links of those who are still uploading. */
  stop(): void {
    for (const member of this.uploads.keys()) member.link?.declineTransfer('state');
  }

  /** False once there is nobody left to wait for. */
  pursue(holders: readonly Member[], nowMs: number): boolean {
    const willing = holders.filter((member) => !this.refused.has(member));
    const heldBytes = [...this.uploads.values()].reduce((sum, { receiver }) => sum + receiver.heldBytes, 0);
    if (heldBytes > this.heldBytes) this.movedAtMs = nowMs;
    this.heldBytes = Math.max(this.heldBytes, heldBytes);

    const stillMs = nowMs - this.movedAtMs;
    const isAsked = (member: Member): boolean => this.uploads.get(member)?.asked === true;
    const connected = willing.filter((member) => member.link);
    if (connected.some(isAsked) && stillMs < TURN_MS && nowMs - this.askedAtMs < LONG_TURN_MS) return true;
    const unasked = connected.filter((member) => !isAsked(member));
    if (unasked.length > 0) this.ask(this.choose(unasked), nowMs);
    const worthWaiting = connected.length > 0 || (heldBytes > 0 && willing.length > 0);
    return unasked.length > 0 || (willing.length > 0 && stillMs < (worthWaiting ? TIMEOUT_MS : TURN_MS));
  }

  private choose(members: readonly Member[]): Member {
    const begun = members.find((member) => this.uploads.get(member)?.receiver.heldBytes);
    const quickestMs = Math.max(BRISK_UPLOAD_MS, Math.min(...members.map(({ uploadMs }) => uploadMs)));
    const quickest = members.filter(({ uploadMs }) => uploadMs <= quickestMs);
    return begun ?? quickest[this.turn % quickest.length];
  }

  private ask(member: Member, nowMs: number): void {
    const { receiver = new TransferReceiver(uploadLimits(this.env.limits, 'state')), sinceMs = nowMs } =
      this.uploads.get(member) ?? {};
    this.uploads.set(member, { receiver, sinceMs, asked: true });
    this.movedAtMs = this.askedAtMs = nowMs;
    member.link?.expectTransfer('state', receiver);
    member.link?.send({ type: 'CheckpointRequest', tick: this.tick, heldBytes: receiver.heldBytes });
  }
}
