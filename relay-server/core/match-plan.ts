import { type Build, toHex } from '../../ts/network/protocol/index.js';
import type { RoomEnvironment } from '../room/environment.js';
import type { MatchPlan } from '../room/room-record.js';

export type Arrangement = Pick<MatchPlan, 'mode' | 'minPlayers' | 'maxPlayers' | 'lateJoin'>;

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
