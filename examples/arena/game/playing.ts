import type { RunIf } from 'retick';
import { Match, Phase } from './gen/core.js';

/** Once the time is up nothing changes, so whoever comes or goes, the board keeps its winner. */
export const playing: RunIf = (state) => state.get(Match).phase === Phase.Playing;
