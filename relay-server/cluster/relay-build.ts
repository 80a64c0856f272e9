import type { Build, Role } from '../../ts/network/protocol/index.js';
import { checkBuild } from '../room/build-check.js';
import type { RoomEnvironment } from '../room/environment.js';
import { Refusal } from '../support/refusal.js';
import { sha256Hex } from '../support/sha256.js';

/** What a relay requires of its clients, or computes for them. A room moves only between equal ones. */
export interface RelayBuild extends Partial<Build> {
  readonly replicasOnly: boolean;
  readonly refereed: boolean;
}

/** What decides whether a relay lets a client in at all. */
export interface Client {
  readonly build: Build;
  readonly role: Role;
}

export function buildOf({ schema, settings, referee }: RoomEnvironment): RelayBuild {
  const { gameVersion, rulesId, dataHashes, maxEntities, shards, replicasOnly } = settings;
  const refereed = referee !== undefined;
  return {
    schemaHash: schema.hash,
    gameVersion,
    rulesId,
    dataHashes,
    maxEntities,
    shards,
    replicasOnly,
    refereed,
  };
}

export function idOf(build: RelayBuild): string {
  return sha256Hex(JSON.stringify(build));
}

/** Why a relay of that build would turn the client away, if it would. */
export function refusalBy(relay: RelayBuild, { build, role }: Client): Refusal | undefined {
  try {
    checkBuild(build, relay, 'relay');
  } catch (refusal) {
    return refusal as Refusal;
  }
  if (relay.replicasOnly && role !== 'replica')
    return new Refusal(
      'Refused',
      'This relay admits only replicas, since a client that simulates sees the whole world. Use a ReplicaInputProvider, or set room.replicasOnly to false.',
    );
  return undefined;
}
