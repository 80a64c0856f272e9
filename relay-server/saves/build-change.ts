import type { Replay } from '../../ts/network/replay/replay.js';
import type { RoomEnvironment } from '../room/environment.js';
import type { MatchPlan } from '../room/room-record.js';
import { Refusal } from '../support/refusal.js';

/** How the game that is opening a save differs from the one that made it. */
export interface BuildChange {
  /** The items of static data that differ, or have gone. */
  readonly changedData: readonly string[];
  /** Whether the saved inputs may now lead to another world than they did. */
  readonly rulesChanged: boolean;
}

/**
 * Without a referee the relay has only the opener's word for the game's data, and that must not be enough to run a
 * saved world on another table of stats. So this throws unless the relay itself shows or allows a change.
 */
export function judgeBuildChange(
  { schema, settings }: RoomEnvironment,
  { build }: MatchPlan,
  save: Replay,
): BuildChange {
  const hashes = settings.dataHashes ?? build.dataHashes;
  const changedData = (save.dataHashes ?? [])
    .filter(({ name, hash }) => hashes && hashes.find((item) => item.name === name)?.hash !== hash)
    .map(({ name }) => name);
  const { gameVersion = save.config.gameVersion } = settings;
  const isNewRelease = schema.hash !== save.schema.hash || gameVersion !== save.config.gameVersion;
  const isAllowed = isNewRelease || settings.dataHashes !== undefined || settings.dropped.includes('$data');
  if (changedData.length === 0 || isAllowed)
    return { changedData, rulesChanged: isNewRelease || changedData.length > 0 };
  throw new Refusal(
    'DataMismatch',
    `The data item ${JSON.stringify(changedData[0])} differs between the client's build and the room's save, which is ` +
      "left as it is. To go on with the new data, give the relay a new room.gameVersion, or add '$data' to room.dropped.",
  );
}
