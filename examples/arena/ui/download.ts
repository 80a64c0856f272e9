import type { RelayConnection } from 'retick/client';

/** How much of the match's state has come, such as `42%`, while it is on its way. */
export function downloadProgress({ transfer }: RelayConnection): string | undefined {
  if (transfer?.direction !== 'down') return undefined;
  return `${Math.floor((100 * transfer.doneBytes) / transfer.totalBytes)}%`;
}
