import { decodeRelayMessage, encodeRelayMessage } from '../../ts/protocol/index.js';
import type { RoomFacts, RoomRecord } from '../room/room-record.js';
import type { StoredRoom } from './directory.js';

interface StoredFacts extends RoomFacts {
  readonly checkpoint?: { readonly tick: number; readonly unpackedBytes: number };
}

export function toStoredRoom({ facts, entries, checkpoint }: RoomRecord, handedOver: boolean): StoredRoom {
  const stored: StoredFacts = {
    ...facts,
    checkpoint: checkpoint && { tick: checkpoint.tick, unpackedBytes: checkpoint.unpackedBytes },
  };
  return {
    facts: JSON.stringify(stored),
    log: encodeRelayMessage({ type: 'Bundle', sealedTick: facts.sealedTick, entries }),
    checkpointKey: checkpoint ? `${facts.plan.matchId} ${facts.epoch} ${checkpoint.tick}` : '',
    checkpoint: checkpoint?.packed ?? new Uint8Array(0),
    handedOver,
  };
}

export function fromStoredRoom(stored: StoredRoom): RoomRecord {
  const { checkpoint, ...facts } = JSON.parse(stored.facts) as StoredFacts;
  const log = decodeRelayMessage(stored.log);
  if (log.type !== 'Bundle') throw new Error('A stored room has no log.');
  return {
    facts,
    entries: log.entries,
    checkpoint: checkpoint && { kind: 'state', ...checkpoint, packed: stored.checkpoint },
  };
}
