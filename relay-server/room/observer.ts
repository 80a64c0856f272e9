import type { Channel, HashVerdict, LogEntry, Transfer } from '../../ts/network/protocol/index.js';
import type { MatchHeader } from '../../ts/network/replay/match-header.js';
import type { DesyncReportFile, RoomContext } from '../hooks.js';
import type { Member } from './member.js';

/** A room, as the features that plug into it see it. */
export interface RoomView {
  readonly context: RoomContext;
  readonly header: MatchHeader;
  readonly epoch: number;
  readonly members: readonly Member[];
  /** The newest agreed state. */
  readonly checkpoint: Transfer | undefined;
  /** The tick after which the log is whole. */
  readonly logBaseTick: number;
  /** The sealed entries after `tick`, in order. The log reaches back at least to the checkpoint. */
  sealedAfter(tick: number): LogEntry[];
  /** Stores a trusted state of a sealed tick. With its `digest`, it also decides a vote on that tick. */
  supplyCheckpoint(state: Transfer, digest?: string): void;
}

/**
 * A feature that follows one room: a recorder, desync reports, a referee. It is made when the room opens, which
 * is mid-match if the room came from another relay. One that throws is logged and the room plays on.
 */
export interface RoomObserver {
  /** Replicas are refused unless an observer serves them. They get a slot, but no seed, state or log. */
  readonly servesReplicas?: boolean;
  /** Every tick in order, with its entries in order. */
  onSealed?(tick: number, entries: readonly LogEntry[]): void;
  /** One that most players or a referee stand for, or one that tells of a difference. */
  onVerdict?(verdict: HashVerdict): void;
  onCheckpoint?(state: Transfer): void;
  /** The log has taken a player's `Join`, and the game's hook has run. */
  onJoined?(member: Member): void;
  /** After `Welcome`, on a reconnect too. */
  onConnected?(member: Member): void;
  onDisconnected?(member: Member): void;
  /** Just before a member is sent the agreed state in place of its own. */
  onRepair?(member: Member): void;
  /** Just before the two sides of a split are told to compute `tick` again. Either may have no connection. */
  onRerun?(tick: number, leader: Member | undefined, other: Member | undefined): void;
  onExtension?(member: Member, channel: Channel, data: Uint8Array): void;
  /** A `report` transfer, which `member.link.expectTransfer` must have let in. */
  onReport?(member: Member, report: Transfer): void;
  onDesyncReport?(report: DesyncReportFile): void;
  /** The players are being asked for the digest of a tick, which `onSealed` is about to give. */
  onVoteCalled?(tick: number): void;
  /** Gives a tick's true hash or digest, whatever the players say. `'pending'` asks for more time. */
  rule?(tick: number, kind: 'hash' | 'digest'): string | undefined;
  /** After the last tick, and before the game's `onMatchEnd`. */
  onMatchEnd?(): void;
  onClosed?(moved: boolean): void;
}
