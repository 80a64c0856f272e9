import type { Replay } from '../../../index.js';

/** The time since the match's first tick, as `m:ss`. */
export function clockText(tick: number, { config }: Replay): string {
  const seconds = Math.floor(tick / config.fps);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
}

/** What of its match a replay lacks, or nothing. */
export function describeOmissions(replay: Replay): string {
  const { firstTick, lastTick, gaps, complete } = replay;
  const notes: string[] = [];
  if (firstTick > 0)
    notes.push(
      `It starts at ${clockText(firstTick, replay)} (tick ${firstTick}), where its recording began.`,
    );
  if (lastTick === firstTick) notes.push('It holds no ticks yet.');
  const skipped = gaps.reduce((ticks, { afterTick, resumeTick }) => ticks + resumeTick - afterTick, 0);
  if (skipped > 0) notes.push(`It skips ${skipped} ticks that its recorder missed.`);
  if (!complete) notes.push('It is cut short.');
  return notes.join(' ');
}
