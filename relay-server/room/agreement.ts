import type { MatchLog } from '../../ts/network/log/match-log.js';
import type {
  Chunk,
  CloseReason,
  Failure,
  HashReport,
  HashVerdict,
  Hello,
  SyncCause,
  Transfer,
  Vote,
} from '../../ts/network/protocol/index.js';
import type { Ballot, Election } from './ballot.js';
import { CheckpointVote } from './checkpoint-vote.js';
import { HashComparison } from './hash-comparison.js';
import type { Member } from './member.js';
import { announce, leadingValueOf, type VerdictParts } from './verdicts.js';

const MIN_RELOAD_GAP_MS = 1000;
/** A repair has held if its client is not found wrong again for this much of the match. */
const REPAIR_HOLDS_SECONDS = 10;
const MAX_FAILED_REPAIRS = 3;
/** Time for a vote that waits out a silent player, and for the upload after it. */
const STOPPED_PATIENCE_MS = 20_000;
/** How much of the match may pass with too few players awake to vouch for a checkpoint. */
const QUORUM_PATIENCE_SECONDS = 300;
/** How far a save's state may be behind its end. Whoever loads it has to play all of that first. */
const SAVE_PATIENCE_SECONDS = 1800;

export interface AgreementParts extends VerdictParts {
  readonly log: MatchLog;
  readonly fps: number;
  /** Whether a later room may go on from this one's saves. */
  readonly isSaved: boolean;
  readonly expel: (member: Member, reason: CloseReason, message: string) => void;
}

/** Keeps a room's clients on one state: compares their hashes, holds the checkpoint, repairs from it. */
export class Agreement {
  /** Why the room has had to do without its last checkpoint. */
  shortfall: string | undefined;
  /**
   * What a save starts from: the referee's newest state, or without a referee the newest that a majority stood for.
   * It is the checkpoint itself once the log since has grown too long.
   */
  trustedCheckpoint: Transfer | undefined;
  /** The newest state of a player who was alone in a world that is not only its own. */
  private claimed: Transfer | undefined;
  private readonly hashes: HashComparison;
  private readonly votes: CheckpointVote;

  constructor(
    private readonly parts: AgreementParts,
    public checkpoint: Transfer | undefined,
    /** The newest tick whose state most of the players, or a referee, stood for. Setup's counts as such. */
    public vouchedTick: number,
  ) {
    this.trustedCheckpoint = checkpoint;
    this.hashes = new HashComparison({
      ...this.election('hash'),
      onDecided: (ballot) => this.onHashesDecided(ballot),
      onLateDissent: (member, ballot) => this.publish(this.accuse(member, ballot), ballot),
    });
    this.votes = new CheckpointVote(
      parts,
      {
        ...this.election('digest'),
        onCalled: (tick) => parts.hooks.tell((observer) => observer.onVoteCalled?.(tick)),
        onDecided: (ballot) => this.onVoteDecided(ballot),
        onCheckpoint: (state, ballot) => this.onVotedState(state, ballot),
        onOutvoted: (member, ballot) => {
          // The vote may have seen it before any hash report did, and no repair goes unannounced.
          if (!member.diverged) this.accuse(member, ballot);
          this.repair(member);
        },
        onTooLarge: (size, ballot) => this.doWithout(size, ballot),
        onBadUpload: (member) =>
          member.link?.close('Malformed', 'The checkpoint is not the state voted for.'),
      },
      checkpoint?.tick ?? vouchedTick,
    );
  }

  /** Whether the checkpoint is one that the room went on from for want of a better one. */
  get unvouched(): boolean {
    return (this.checkpoint?.tick ?? 0) > this.vouchedTick;
  }

  /** A state after the trusted one, on the word of too few. A referee leaves no need for it. */
  get unconfirmedCheckpoint(): Transfer | undefined {
    const { claimed, checkpoint, trustedCheckpoint } = this;
    const newest = (claimed?.tick ?? 0) > (checkpoint?.tick ?? 0) ? claimed : checkpoint;
    return !this.isRefereed && (newest?.tick ?? 0) > (trustedCheckpoint?.tick ?? 0) ? newest : undefined;
  }

  private get isRefereed(): boolean {
    return this.parts.hooks.observers.some((observer) => observer.servesReplicas);
  }

  get openVote(): Ballot | undefined {
    return this.votes.open;
  }

  beginAt(firstTick: number): void {
    this.votes.calledTick = this.vouchedTick = firstTick;
  }

  onSealed(tick: number, nowMs: number): void {
    if (tick % this.parts.env.settings.hashIntervalTicks === 0) this.hashes.expect(tick, nowMs);
    this.votes.callIfDue(tick, nowMs);
  }

  onHashReport(member: Member, { syncId, hashes }: HashReport, nowMs: number): void {
    // One report may set off a rerun, which outdates the rest.
    for (const { tick, hash } of hashes)
      if (syncId === member.syncId && member.readsLog) this.hashes.report(member, tick, hash, nowMs);
  }

  onVote(member: Member, { syncId, tick, digest }: Vote, nowMs: number): void {
    if (syncId === member.syncId) this.votes.vote(member, tick, digest, nowMs);
  }

  onUpload(member: Member, state: Transfer): void {
    this.votes.upload(member, state);
  }

  onTooLarge(member: Member, chunk: Chunk): void {
    if (chunk.kind === 'state') this.votes.onTooLarge(member, chunk);
  }

  /** A system has thrown on this client. If the others get past that tick, their state starts it again. */
  onFailure(member: Member, { tick, system, message }: Failure, nowMs: number): void {
    member.stopped = { sinceMs: nowMs, cause: `${system} threw on tick ${tick}: ${message}` };
    member.divergedAtTick = Math.min(tick, this.parts.log.sealedTick);
    this.forget(member);
    if (member.seated) this.votes.hurry();
  }

  /** Drops the answers of a member that has left, or whose state is wrong. */
  forget(member: Member): void {
    this.hashes.forget(member);
    this.votes.forget(member);
  }

  /** Syncs a new connection. `heldTick` is how far the client's log is good, if it has one. */
  onConnected(
    member: Member,
    cause: SyncCause,
    heldTick: number | undefined,
    partial: Hello['partial'],
  ): void {
    const broken = member.syncing;
    // A repair that never arrived is still owed, unless the page that needed it is gone.
    const owed = cause === 'resume' && broken && broken.cause !== 'resume' && broken.cause !== 'join';
    const { state } = broken ?? {};
    const resumable = state && state.tick === partial?.tick && state.tick >= this.parts.log.baseTick;
    const begun = resumable ? { state, heldBytes: partial.heldBytes } : undefined;
    this.votes.onReconnected(member);
    this.sync(member, owed ? broken.cause : cause, owed ? undefined : heldTick, begun);
  }

  supply(state: Transfer, digest: string | undefined): void {
    if (state.tick >= this.parts.log.baseTick && state.tick <= this.parts.log.sealedTick)
      this.trustedCheckpoint = state;
    if (digest === undefined || !this.votes.settle(state, digest)) this.store(state, true);
  }

  sweep(nowMs: number): void {
    const { env, roster, expel } = this.parts;
    this.hashes.sweep(nowMs);
    this.votes.sweep(nowMs);
    for (const member of roster.members) {
      if (member.wantsReload) this.reload(member, nowMs);
      const { stopped } = member;
      if (!stopped || env.awaitsEdits) continue;
      const helpIsComing = member.diverged ? this.votes.fetching : member.link && member.syncing;
      if (helpIsComing) stopped.sinceMs = Math.max(stopped.sinceMs, nowMs - STOPPED_PATIENCE_MS / 2);
      if (nowMs - stopped.sinceMs >= STOPPED_PATIENCE_MS) expel(member, 'SystemFailed', stopped.cause);
    }
  }

  /** A request that comes too soon after the last `Sync` waits for a later sweep. */
  reload(member: Member, nowMs: number): void {
    member.wantsReload = this.checkpoint !== undefined && member.readsLog;
    const rested = nowMs - member.syncedAtMs >= MIN_RELOAD_GAP_MS;
    if (member.wantsReload && rested && member.link?.congested === false) this.sync(member, 'reload');
  }

  /** Carries on from `heldTick` if the log still reaches back to it, or else from a state: best one that is partly there. */
  private sync(
    member: Member,
    cause: SyncCause,
    heldTick?: number,
    begun?: { state: Transfer; heldBytes: number },
  ): void {
    const { env, log, feed } = this.parts;
    const carriesOn = heldTick !== undefined && heldTick >= log.baseTick;
    if (!carriesOn) member.divergedAtTick = undefined;
    if (cause === 'join') member.stopped = undefined;
    member.wantsReload = false;
    member.syncedAtMs = env.clock.now();
    const from = carriesOn ? heldTick : (begun?.state ?? this.checkpoint ?? log.baseTick);
    feed.sendSync(member, cause, from, begun?.heldBytes);
    this.votes.remind(member);
    if (member.diverged && member.seated) this.votes.hurry();
  }

  private election(kind: 'hash' | 'digest'): Election {
    const { roster, hooks } = this.parts;
    return {
      electorate: (nowMs) => roster.electorate(nowMs),
      rerun: (ballot, leadingValue) => this.rerun(ballot, leadingValue),
      rule(tick) {
        let ruling: string | undefined;
        hooks.tell((observer) => void (ruling ??= observer.rule?.(tick, kind)));
        return ruling;
      },
    };
  }

  /** A write from the view or the console is not in the log, so computing the tick again undoes it. */
  private rerun({ tick, answers }: Ballot, leadingValue: string): boolean {
    if (this.unvouched || tick <= this.vouchedTick) return false;
    const disputants = [...answers.keys()].filter((member) => member.votes && !member.diverged);
    const sides = [true, false].map((leads) =>
      disputants.find((member) => member.link && (answers.get(member) === leadingValue) === leads),
    );
    this.parts.hooks.tell((observer) => observer.onRerun?.(tick, sides[0], sides[1]));
    for (const member of disputants) {
      this.forget(member);
      if (member.link) this.sync(member, 'rerun');
    }
    return true;
  }

  private onHashesDecided(ballot: Ballot): void {
    if (ballot.outcome || ballot.firstAnswers) this.publish(this.pronounce(ballot), ballot);
  }

  /** A recording must not take a hash on the word of too few. */
  private publish(verdict: HashVerdict, { outcome }: Ballot): void {
    if (outcome?.kind === 'agreed' || verdict.differing.length > 0)
      this.parts.hooks.tell((observer) => observer.onVerdict?.(verdict));
  }

  /** Too few may be wrong, and whoever loaded their state would lose the means to tell. So the room waits if it can. */
  private onVoteDecided(ballot: Ballot): boolean {
    const { outcome, firstAnswers } = ballot;
    if (firstAnswers || outcome?.kind === 'split') this.pronounce(ballot);
    if (outcome?.kind !== 'unopposed') return outcome !== undefined;
    return this.cannotWait(ballot, this.parts.roster.players);
  }

  private cannotWait({ answers, tick }: Ballot, members: readonly Member[]): boolean {
    const { env, log, fps } = this.parts;
    const needsIt = (member: Member): boolean => member.diverged && (answers.has(member) || !!member.stopped);
    const overdue = tick - this.vouchedTick >= QUORUM_PATIENCE_SECONDS * fps;
    return overdue || log.bytes > env.limits.logBytes / 2 || members.some(needsIt);
  }

  /** A player alone is its room's majority, but a saved world belongs to those who are away too. */
  private onVotedState(state: Transfer, ballot: Ballot): void {
    const { isSaved, roster } = this.parts;
    const isAgreed = ballot.outcome?.kind === 'agreed';
    const isShared = isSaved && roster.solePlayer === false && !this.isRefereed;
    const voters = ballot.membersWho(true).filter((member) => member.votes);
    if (!isAgreed || !isShared || voters.length > 1) this.store(state, isAgreed);
    else if (this.cannotWait(ballot, roster.members)) this.store(state, false);
    else this.claimed = state;
  }

  /** Announces all who differ from the outcome, or did until they ran the log again. */
  private pronounce(ballot: Ballot): HashVerdict {
    const { tick, answers, firstAnswers = answers } = ballot;
    const value = leadingValueOf(ballot);
    const differs = ([member, answer]: [Member, string]): boolean => answer !== value && !member.diverged;
    const wrong = [...answers].filter(differs).map(([member]) => member);
    const dissenters = new Map([...firstAnswers, ...answers].filter(differs));
    const mended = [...dissenters.keys()].filter((member) => answers.get(member) === value);
    const verdict = announce(this.parts, ballot, dissenters);
    for (const member of wrong) this.markWrong(member, tick);
    for (const member of mended) this.countRepair(member, tick, tick);
    return verdict;
  }

  private accuse(member: Member, ballot: Ballot): HashVerdict {
    const verdict = announce(this.parts, ballot, new Map([[member, ballot.answers.get(member) ?? '']]));
    this.markWrong(member, ballot.tick);
    return verdict;
  }

  private markWrong(member: Member, tick: number): void {
    member.divergedAtTick = tick;
    this.hashes.forget(member);
    if (member.seated) this.votes.hurry();
  }

  private store(state: Transfer, vouched: boolean): void {
    const { env, log, roster, hooks, feed, fps, matchId, isSaved } = this.parts;
    const previousTick = this.checkpoint?.tick ?? 0;
    if (state.tick <= previousTick || state.tick > log.sealedTick) return;
    if (vouched && !this.isRefereed) this.trustedCheckpoint = state;
    const trustedTick = this.trustedCheckpoint?.tick ?? log.baseTick;
    log.forgetUpTo(
      this.lastNeedlessTick(Math.min(previousTick, trustedTick), state.tick),
      feed.unsettledPosition,
    );
    if (log.baseTick > trustedTick || state.tick - trustedTick > SAVE_PATIENCE_SECONDS * fps) {
      this.trustedCheckpoint = state;
      if (isSaved && !vouched) env.log('warn', 'save unconfirmed', { match: matchId, tick: state.tick });
    }
    this.claimed = undefined;
    this.shortfall = undefined;
    this.checkpoint = state;
    if (vouched) this.vouchedTick = state.tick;
    env.counters.checkpoints++;
    hooks.tell((observer) => observer.onCheckpoint?.(state));
    // These cast no vote that could be outvoted.
    for (const member of roster.members) {
      const isPast = state.tick >= (member.divergedAtTick ?? Infinity);
      if (isPast && (!member.seated || member.stopped)) this.repair(member);
    }
  }

  /** While there is room, more of the log is kept: for a client that was briefly away, and for a download under way. */
  private lastNeedlessTick(previousTick: number, newestTick: number): number {
    const { env, log, roster } = this.parts;
    if (log.bytes > env.limits.logBytes / 2) return newestTick;
    const downloads = roster.members.flatMap(({ syncing }) => syncing?.state?.tick ?? []);
    return Math.min(previousTick, newestTick - env.settings.checkpointIntervalTicks, ...downloads);
  }

  /** With no state to be had, all that a wrong client can do is to run the log again. */
  private doWithout(
    { packedBytes, unpackedBytes }: Pick<Chunk, 'packedBytes' | 'unpackedBytes'>,
    ballot: Ballot,
  ): void {
    const { env, roster, expel } = this.parts;
    const { checkpointBytes, unpackedCheckpointBytes } = env.limits;
    this.shortfall =
      packedBytes > checkpointBytes
        ? `The state takes ${packedBytes} bytes compressed, and the relay's limits.checkpointBytes is ${checkpointBytes}.`
        : `The state takes ${unpackedBytes} bytes, and the relay's limits.unpackedCheckpointBytes is ${unpackedCheckpointBytes}.`;
    if (ballot.outcome?.kind === 'agreed')
      for (const member of ballot.membersWho(false)) if (!member.diverged) this.accuse(member, ballot);
    for (const member of roster.members.filter(({ diverged, link }) => diverged && link)) {
      if (member.reranAlone) {
        expel(member, 'Desynced', `This client's state is wrong, and cannot be repaired. ${this.shortfall}`);
      } else {
        member.reranAlone = true;
        env.counters.repairs++;
        this.sync(member, 'repair');
      }
    }
  }

  private repair(member: Member): void {
    const { env, hooks } = this.parts;
    const stateTick = this.checkpoint?.tick ?? 0;
    if (!member.link || !this.countRepair(member, member.divergedAtTick ?? stateTick, stateTick)) return;
    env.counters.repairs++;
    hooks.tell((observer) => observer.onRepair?.(member));
    this.sync(member, 'repair');
  }

  /** False if the member is past help, and has been closed. */
  private countRepair(member: Member, wrongTick: number, rightTick: number): boolean {
    const { fps, expel } = this.parts;
    const held = wrongTick - member.repairedTick > REPAIR_HOLDS_SECONDS * fps;
    member.failedRepairs = held ? 0 : member.failedRepairs + 1;
    member.repairedTick = rightTick;
    if (member.failedRepairs < MAX_FAILED_REPAIRS) return true;
    const cause =
      `This client's state went its own way again after each of ${MAX_FAILED_REPAIRS} repairs. ` +
      'It runs another build of the game than the room does, or the rules are not deterministic.';
    expel(member, member.stopped ? 'SystemFailed' : 'Desynced', member.stopped?.cause ?? cause);
    return false;
  }
}
