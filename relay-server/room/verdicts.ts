import { type HashVerdict, NO_SLOT } from '../../ts/network/protocol/index.js';
import type { Ballot } from './ballot.js';
import type { RoomEnvironment } from './environment.js';
import type { Feed } from './feed.js';
import type { HookRunner } from './hook-runner.js';
import type { Member } from './member.js';
import type { Roster } from './roster.js';

/** A vote's digests stand in for hashes, cut to the same length. */
const HASH_DIGITS = 16;

export interface VerdictParts {
  readonly env: RoomEnvironment;
  readonly matchId: string;
  readonly roster: Roster;
  readonly feed: Feed;
  readonly hooks: HookRunner;
}

/** Tells a ballot's outcome to the clients, and any difference in it to the log and the hooks too. */
export function announce(
  { env, matchId, roster, feed, hooks }: VerdictParts,
  ballot: Ballot,
  dissenters: ReadonlyMap<Member, string>,
): HashVerdict {
  const { tick, outcome, firstAnswers } = ballot;
  const agreeing = ballot.membersWho(true).filter((member) => member.seated && !dissenters.has(member));
  const stillDisputed = [...dissenters.keys()].some((member) => member.seated && !ballot.answers.has(member));
  const common = {
    type: 'HashVerdict',
    tick,
    hash: shorten(leadingValueOf(ballot)),
    agreeing: agreeing.map(({ slot }) => slot).sort((a, b) => a - b),
    tie:
      outcome?.kind === 'split' ||
      (firstAnswers !== undefined && outcome?.kind !== 'agreed' && stillDisputed),
  } as const;

  const entries = [...dissenters].map(([member, answer]) => ({ member, hash: shorten(answer) }));
  const differing = entries.flatMap(({ member, hash }) =>
    member.seated ? [{ slot: member.slot, hash }] : [],
  );
  const verdict = { ...common, differing };
  // A hash would let a replica test its guesses at what is hidden.
  const readers = roster.members.filter((member) => member.readsLog);
  feed.broadcast(verdict, readers);
  for (const { member, hash } of entries)
    if (!member.seated) member.link?.send({ ...common, differing: [{ slot: NO_SLOT, hash }] });
  if (differing.length === 0) return verdict;

  const slots = differing.map(({ slot }) => slot);
  env.counters.divergences++;
  env.log('warn', 'states differ', { match: matchId, tick, slots: slots.join(), tie: verdict.tie });
  hooks.notify('onDivergence', tick, slots, verdict.tie);
  return verdict;
}

/** If nobody came back from a rerun, the first answer of all has to do. */
export function leadingValueOf({ outcome, firstAnswers }: Ballot): string {
  return outcome?.value ?? firstAnswers?.values().next().value ?? '';
}

function shorten(answer: string): string {
  return answer.slice(0, HASH_DIGITS);
}
