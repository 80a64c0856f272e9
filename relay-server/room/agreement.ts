import {
  type HashReport,
  type HashVerdict,
  NO_SLOT,
  type SyncCause,
  type Transfer,
  type Vote,
} from '../../ts/protocol/index.js';
import type { Ballot } from './ballot.js';
import { CheckpointVote } from './checkpoint-vote.js';
import type { RoomEnvironment } from './environment.js';
import type { Feed } from './feed.js';
import { HashComparison } from './hash-comparison.js';
import type { HookRunner } from './hook-runner.js';
import type { MatchLog } from './match-log.js';
import type { Member } from './member.js';
import type { Roster } from './roster.js';

const MIN_RELOAD_GAP_MS = 1000;
const HASH_DIGITS = 16;

export interface AgreementParts {
  readonly env: RoomEnvironment;
  readonly matchId: string;
  readonly log: MatchLog;
  readonly roster: Roster;
  readonly feed: Feed;
  readonly hooks: HookRunner;
}

/** Keeps a room's clients on one state: compares their hashes, holds the agreed checkpoint, repairs from it. */
export class Agreement {
  private readonly hashes: HashComparison;
  private readonly votes: CheckpointVote;

  constructor(
    private readonly parts: AgreementParts,
    public checkpoint: Transfer | undefined,
  ) {
    this.hashes = new HashComparison({
      rule: (tick) => this.rule(tick, 'hash'),
      onVerdict: (verdict, differing, late) => {
        const announced = this.announce(verdict, differing, late);
        if (announced) parts.hooks.tell((observer) => observer.onVerdict?.(announced));
      },
    });
    this.votes = new CheckpointVote(
      parts.env,
      parts.roster,
      {
        rule: (tick) => this.rule(tick, 'digest'),
        onCalled: (tick) => parts.hooks.tell((observer) => observer.onVoteCalled?.(tick)),
        onCheckpoint: (state) => this.store(state),
        onOutvoted: (member, ballot) => this.repairOutvoted(member, ballot),
        onBadUpload: (member) =>
          member.link?.close('Malformed', 'The checkpoint is not the state voted for.'),
      },
      checkpoint?.tick ?? 0,
    );
  }

  onSealed(tick: number, nowMs: number): void {
    const { env, roster } = this.parts;
    if (tick % env.settings.hashIntervalTicks === 0) this.hashes.expect(tick, roster.voters(nowMs), nowMs);
    this.votes.callIfDue(tick, nowMs);
  }

  onHashReport(member: Member, { syncId, hashes }: HashReport, nowMs: number): void {
    if (syncId !== member.syncId || !member.readsLog) return;
    for (const { tick, hash } of hashes) this.hashes.report(member, tick, hash, nowMs);
  }

  onVote(member: Member, { syncId, tick, digest }: Vote, nowMs: number): void {
    if (syncId === member.syncId) this.votes.vote(member, tick, digest, nowMs);
  }

  onUpload(member: Member, state: Transfer): void {
    this.votes.upload(member, state);
  }

  /** Stops waiting for a member that has left or stopped. */
  excuse(member: Member): void {
    this.hashes.excuse(member);
    this.votes.excuse(member);
  }

  /** Carries on from `heldTick` if the log still reaches back to it, and otherwise from the checkpoint. */
  sync(member: Member, cause: SyncCause, heldTick?: number): void {
    const { env, log, feed } = this.parts;
    const carriesOn = heldTick !== undefined && heldTick >= log.baseTick;
    if (!carriesOn) member.divergedAtTick = undefined;
    member.wantsReload = false;
    member.syncedAtMs = env.clock.now();
    feed.sendSync(member, cause, carriesOn ? heldTick : (this.checkpoint ?? 0));
    this.votes.remind(member);
    if (member.diverged && member.seated) this.votes.hurry();
  }

  supply(state: Transfer, digest: string | undefined): void {
    if (digest === undefined || !this.votes.settle(state, digest)) this.store(state);
  }

  private store(state: Transfer): void {
    const { env, log, roster, hooks } = this.parts;
    const previousTick = this.checkpoint?.tick ?? 0;
    if (state.tick <= previousTick || state.tick > log.sealedTick) return;
    // One more interval of the log lets a client that was briefly away carry on without loading a state.
    log.forgetUpTo(Math.max(0, Math.min(previousTick, state.tick - env.settings.checkpointIntervalTicks)));
    this.checkpoint = state;
    env.counters.checkpoints++;
    hooks.tell((observer) => observer.onCheckpoint?.(state));
    for (const member of roster.members) if (!member.seated && member.diverged) this.repair(member);
  }

  sweep(nowMs: number): void {
    this.hashes.sweep(nowMs);
    this.votes.sweep(nowMs);
    for (const member of this.parts.roster.members) if (member.wantsReload) this.reload(member, nowMs);
  }

  /** A request that comes too soon after the last `Sync` waits for a later sweep. */
  reload(member: Member, nowMs: number): void {
    member.wantsReload = this.checkpoint !== undefined && member.readsLog;
    const rested = nowMs - member.syncedAtMs >= MIN_RELOAD_GAP_MS;
    if (member.wantsReload && rested && member.link?.congested === false) this.sync(member, 'reload');
  }

  private announce(
    agreed: Omit<HashVerdict, 'differing'>,
    answers: Map<Member, string>,
    late: boolean,
  ): HashVerdict | undefined {
    const { env, matchId, feed, hooks, roster } = this.parts;
    const differing: { slot: number; hash: string }[] = [];
    for (const [member, hash] of answers) {
      member.divergedAtTick = agreed.tick;
      this.hashes.excuse(member);
      if (member.seated) differing.push({ slot: member.slot, hash });
      else member.link?.send({ ...agreed, differing: [{ slot: NO_SLOT, hash }] });
    }
    if (late && differing.length === 0) return undefined;
    const verdict = { ...agreed, differing };
    // A hash would let a replica test its guesses at what is hidden.
    const readers = roster.members.filter((member) => member.readsLog);
    feed.broadcast(verdict, readers);
    if (differing.length === 0) return verdict;

    const slots = differing.map(({ slot }) => slot);
    this.votes.hurry();
    env.counters.divergences++;
    env.log('warn', 'states differ', { match: matchId, tick: agreed.tick, slots: slots.join() });
    hooks.notify('onDivergence', agreed.tick, slots);
    return verdict;
  }

  private repairOutvoted(member: Member, { tick, winner = '', answers }: Ballot): void {
    if (!member.diverged) {
      // The vote saw it before any hash report did. Its digests stand in, so that no repair goes unannounced.
      const agreeing = [...answers].filter(([, digest]) => digest === winner).map(([voter]) => voter.slot);
      const own = new Map([[member, (answers.get(member) ?? '').slice(0, HASH_DIGITS)]]);
      this.announce({ type: 'HashVerdict', tick, hash: winner.slice(0, HASH_DIGITS), agreeing }, own, true);
    }
    this.repair(member);
  }

  private repair(member: Member): void {
    if (!member.link) return;
    this.parts.env.counters.repairs++;
    this.parts.hooks.tell((observer) => observer.onRepair?.(member));
    this.sync(member, 'repair');
  }

  private rule(tick: number, kind: 'hash' | 'digest'): string | undefined {
    let ruling: string | undefined;
    this.parts.hooks.tell((observer) => {
      ruling ??= observer.rule?.(tick, kind);
    });
    return ruling;
  }
}
