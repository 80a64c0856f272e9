import {
  compareEntries,
  Control,
  fromHex,
  type LogEntry,
  SERVER_SLOT,
  type Stretch,
  toHex,
} from '../../ts/network/protocol/index.js';
import { LogChain } from '../room/log-chain.js';
import type { MemberRecord } from '../room/member.js';
import type { RoomRecord } from '../room/room-record.js';

const UNKNOWN_PLAYER_ID = '0'.repeat(32);

/** Sealed ticks beyond a stored room's, which its last relay vouched for. */
export interface LogTail {
  readonly sealedTick: number;
  readonly entries: readonly LogEntry[];
  readonly chainHead: string;
}

/** The stretches that one epoch appended, as one. An append that seemed to fail is repeated by the next. */
export function joined(stretches: readonly Stretch[], epoch: number): Stretch {
  const own = stretches.filter(({ proof }) => proof?.epoch === epoch);
  const entries = own.flatMap((stretch, index) =>
    stretch.entries.filter(({ tick }) => tick > (own[index - 1]?.sealedTick ?? 0)),
  );
  return { sealedTick: 0, ...own.at(-1), entries };
}

/** Undefined unless the offer is exactly what the room's last relay sealed. */
export function authenticTail(
  { facts }: RoomRecord,
  { sealedTick, entries, proof }: Stretch,
): LogTail | undefined {
  if (!facts.plan.macKey || proof?.epoch !== facts.epoch || sealedTick <= facts.sealedTick) return undefined;
  const tail = entries
    .filter(({ tick }) => tick > facts.sealedTick && tick <= sealedTick)
    .sort(compareEntries);
  const chain = new LogChain(fromHex(facts.plan.macKey), fromHex(facts.chainHead));
  for (let start = 0, end = 1; start < tail.length; end++) {
    if (tail[end]?.tick === tail[start].tick) continue;
    chain.extend(tail.slice(start, end));
    start = end;
  }
  if (!chain.matches(proof.mac, facts.epoch, sealedTick)) return undefined;
  return { sealedTick, entries: tail, chainHead: toHex(chain.head) };
}

/** Brings a stored room up to the end of a tail, members included. */
export function withTail(record: RoomRecord, tail: LogTail): RoomRecord {
  const { facts } = record;
  const settled = record.entries.filter(({ tick }) => tick <= facts.sealedTick);
  const recent = [...tail.entries, ...record.entries.filter(({ tick }) => tick > tail.sealedTick)];
  const slotFreeTicks = { ...facts.slotFreeTicks };
  let members = facts.members.map((member) => ({ ...member }));
  let { serverSeq } = facts;

  // A tick's entries are ordered by type, which puts a join after the player's first inputs.
  const joinsFirst = (entry: LogEntry): number => (entry.type === Control.Join ? 0 : 1);
  for (const { tick, slot, type, seq } of recent.toSorted(
    (a, b) => a.tick - b.tick || joinsFirst(a) - joinsFirst(b),
  )) {
    if (slot === SERVER_SLOT) serverSeq = Math.max(serverSeq, seq);
    let member = members.findLast((candidate) => candidate.slot === slot && candidate.joinTick <= tick);
    if (!member && type === Control.Join) members.push((member = stranger(slot, tick)));
    if (member) {
      member.lastSeq = Math.max(member.lastSeq, seq);
      member.lastTick = Math.max(member.lastTick, tick);
      if (type >= Control.Join) member.released = type === Control.Release;
    }
    // A guest's inputs are numbered in its host's stream.
    const host = members.find((other) => other.slot === member?.hostSlot && other.joinTick <= tick);
    if (host) host.lastSeq = Math.max(host.lastSeq, seq);
    if (type !== Control.Leave) continue;
    members = members.filter((other) => other !== member);
    slotFreeTicks[slot] = Math.max(slotFreeTicks[slot] ?? 0, tick + 1);
  }

  const { sealedTick, chainHead } = tail;
  const phase = facts.phase === 'lobby' ? 'running' : facts.phase;
  return {
    facts: { ...facts, phase, sealedTick, chainHead, serverSeq, members, slotFreeTicks },
    entries: [...settled, ...recent],
    checkpoint: record.checkpoint,
  };
}

/** A player who joined after the room was last stored. No token fits, so the place has to be given up. */
function stranger(slot: number, joinTick: number): MemberRecord {
  return {
    role: 'player',
    slot,
    playerId: UNKNOWN_PLAYER_ID,
    tokenHash: '',
    joinTick,
    lastSeq: 0,
    lastTick: joinTick,
    away: false,
  };
}
