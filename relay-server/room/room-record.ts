import type { Build, LogEntry, Transfer } from '../../ts/network/protocol/index.js';
import type { MemberRecord } from './member.js';
import type { ReplicaHandles } from './replica-handles.js';

export type Phase = 'lobby' | 'running' | 'ended';

/** The data items that a hook or a player has given a room. */
export interface RoomData {
  readonly names: readonly string[];
  /** As in `Welcome`. */
  readonly digest: string;
  readonly transfer: Transfer;
}

/** What is fixed when a room is made. */
export interface MatchPlan {
  readonly code: string;
  readonly matchId: string;
  /** In hex, like the key. */
  readonly seed: string;
  /** Signs the log. Only relays that share a directory have one, and no client ever sees it. */
  readonly macKey?: string;
  readonly build: Build;
  readonly fps: number;
  readonly minPlayers: number;
  readonly maxPlayers: number;
  readonly mode?: string;
  /** Whether its players were chosen beforehand, by a queue or a rematch. */
  readonly arranged: boolean;
  readonly lateJoin: boolean;
  readonly roomData?: RoomData;
  /** Whether it goes on from a snapshot or a save, whose ticks are sealed before it begins. */
  readonly restored?: boolean;
  /** Set if the relay keeps it saved. `follows` is the match whose save it found, and may replace. */
  readonly persistent?: { readonly follows?: string };
}

/** A room as plain data, apart from its log and checkpoint. */
export interface RoomFacts {
  readonly plan: MatchPlan;
  readonly epoch: number;
  /** The tick from which each later epoch went on. A client from an earlier epoch must not be beyond it. */
  readonly resumes: readonly { readonly epoch: number; readonly tick: number }[];
  readonly phase: Phase;
  readonly ending?: { readonly tick: number; readonly resultJson: string };
  /** The tick that `setup` left, from the start of the match on, or that of the state which it was restored from. */
  readonly firstTick: number;
  /** The newest tick whose state most of the players, or a referee, stood for. */
  readonly vouchedTick: number;
  readonly baseTick: number;
  readonly sealedTick: number;
  readonly chainHead: string;
  readonly serverSeq: number;
  /** Longest present first. */
  readonly members: readonly MemberRecord[];
  /** By player id. */
  readonly replicaHandles?: ReadonlyMap<string, ReplicaHandles>;
  /** For each slot that was left, the first tick on which it may be joined again. */
  readonly slotFreeTicks: Readonly<Record<number, number>>;
  /** Who last had each slot, of the players with an identity, and their properties. A snapshot's are kept for nobody. */
  readonly seats: readonly {
    readonly slot: number;
    readonly playerId?: string;
    readonly properties?: string;
  }[];
  /** The id of the only player who has been in this world. False once there has been another, or may have been. */
  readonly solePlayer?: string | false;
  readonly data: Record<string, unknown>;
  /** The payload of the room's properties, in hex. */
  readonly properties?: string;
  readonly isPublic?: boolean;
}

/** Enough to open a room, be it a new one or one from another relay. */
export interface RoomRecord {
  readonly facts: RoomFacts;
  readonly entries: readonly LogEntry[];
  readonly checkpoint?: Transfer;
}

export function newRoomRecord(plan: MatchPlan, epoch: number): RoomRecord {
  const facts: RoomFacts = {
    plan,
    epoch,
    resumes: [],
    phase: 'lobby',
    firstTick: 0,
    vouchedTick: 0,
    baseTick: 0,
    sealedTick: 0,
    chainHead: plan.matchId,
    serverSeq: 0,
    members: [],
    slotFreeTicks: {},
    seats: [],
    data: {},
  };
  return { facts, entries: [] };
}
