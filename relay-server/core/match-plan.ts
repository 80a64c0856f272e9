import { type Build, toHex } from '../../ts/protocol/index.js';
import type { RoomEnvironment } from '../room/environment.js';
import type { MatchPlan } from '../room/room-record.js';

/** No 0, 1, I or O, which people mistake for each other. Its 32 letters divide a byte evenly. */
const CODE_LETTERS = '23456789ABCDEFGHJKLMNPQRSTUVWXYZ';
const CODE_LENGTH = 10;

export type Arrangement = Pick<MatchPlan, 'mode' | 'minPlayers' | 'maxPlayers' | 'lateJoin'>;

export function randomRoomCode(env: RoomEnvironment): string {
  return Array.from(env.randomBytes(CODE_LENGTH), (byte) => CODE_LETTERS[byte % CODE_LETTERS.length]).join(
    '',
  );
}

export function planMatch(
  env: RoomEnvironment,
  { code, build, signed }: { code: string; build: Build; signed: boolean },
  arrangement?: Arrangement,
): MatchPlan {
  const { fps, minPlayers, maxPlayers } = env.settings;
  return {
    code,
    matchId: toHex(env.randomBytes(16)),
    seed: toHex(env.settings.seed ?? env.randomBytes(16)),
    macKey: signed ? toHex(env.randomBytes(32)) : undefined,
    build,
    fps,
    arranged: arrangement !== undefined,
    ...(arrangement ?? { minPlayers, maxPlayers, lateJoin: true }),
  };
}
