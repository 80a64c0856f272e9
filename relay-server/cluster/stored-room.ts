import { deserialize, serialize } from 'node:v8';
import { concatBytes } from '@noble/hashes/utils.js';
import { decodeStretch, encodeStretch } from '../../ts/network/protocol/index.js';
import type { MatchPlan, RoomFacts, RoomRecord } from '../room/room-record.js';
import type { RoomLabel, StoredRoom, TakenRoom } from './directory.js';

const NOTHING = new Uint8Array(0);

interface StoredFacts extends RoomFacts {
  /** The room's data is stored in front of its checkpoint, which is sent less often than these. */
  readonly dataBytes?: number;
  readonly checkpoint?: { readonly tick: number; readonly unpackedBytes: number };
}

export function toStoredRoom(
  { facts, entries, checkpoint }: RoomRecord,
  terms: Pick<RoomLabel, 'buildId' | 'handedOver' | 'intervalMs'>,
): StoredRoom {
  const data = facts.plan.roomData?.transfer.packed;
  const stored: StoredFacts = {
    ...facts,
    plan: withPackedData(facts.plan, NOTHING),
    dataBytes: data?.length,
    checkpoint: checkpoint && { tick: checkpoint.tick, unpackedBytes: checkpoint.unpackedBytes },
  };
  const players = facts.members.filter(
    ({ role, hostSlot }) => role !== 'spectator' && hostSlot === undefined,
  );
  return {
    label: {
      ...terms,
      matchId: facts.plan.matchId,
      ended: facts.phase === 'ended',
      tokenHashes: players.map(({ tokenHash }) => tokenHash),
    },
    facts: serialize(stored),
    log: encodeStretch({ sealedTick: facts.sealedTick, entries }),
    sealedTick: facts.sealedTick,
    checkpointKey: checkpoint || data ? `${facts.plan.matchId} ${facts.epoch} ${checkpoint?.tick}` : '',
    checkpoint: data ? concatBytes(data, checkpoint?.packed ?? NOTHING) : (checkpoint?.packed ?? NOTHING),
  };
}

export function fromStoredRoom(stored: TakenRoom): RoomRecord {
  // Typed arrays come back as views of the bytes that were read, so those must be the room's own.
  const { checkpoint, dataBytes = 0, ...facts } = deserialize(new Uint8Array(stored.facts)) as StoredFacts;
  return {
    facts: { ...facts, plan: withPackedData(facts.plan, stored.checkpoint.subarray(0, dataBytes)) },
    entries: decodeStretch(stored.log).entries,
    checkpoint: checkpoint && { kind: 'state', ...checkpoint, packed: stored.checkpoint.subarray(dataBytes) },
  };
}

function withPackedData(plan: MatchPlan, packed: Uint8Array): MatchPlan {
  const { roomData } = plan;
  return roomData ? { ...plan, roomData: { ...roomData, transfer: { ...roomData.transfer, packed } } } : plan;
}
