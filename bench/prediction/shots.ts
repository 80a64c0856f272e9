/** A replica shoots anywhere within a target that is 0.6 m wide, moves at 6 m a second and may turn four times a second. */
import { duel } from '../../tests/rewind/range/duel.js';
import type { Measurement } from '../harness/suite.js';
import { LINK } from './link.js';

interface Setting {
  readonly rewinds: boolean;
}

const play = ({ rewinds }: Setting): ReturnType<typeof duel> =>
  duel({ link: LINK, seconds: 120, seenAt: rewinds ? undefined : 0 });

export async function missed(setting: Setting): Promise<Measurement> {
  const { shots, hits } = await play(setting);
  return { value: shots - hits };
}

export async function fired(setting: Setting): Promise<Measurement> {
  return { value: (await play(setting)).shots };
}
