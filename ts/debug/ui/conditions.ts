import type { NetworkConditions } from '../../client/index.js';
import { millisecondSlider } from './dom.js';

/** How long the buttons that drop a connection keep it down. */
export const OUTAGE_MS = 3000;

export function conditionSliders(
  { latencyMs, jitterMs }: NetworkConditions,
  change: (changes: Partial<NetworkConditions>) => void,
): HTMLElement[] {
  return [
    millisecondSlider({
      label: 'latency',
      maxMs: 1000,
      valueMs: latencyMs,
      onInput: (ms) => change({ latencyMs: ms }),
    }),
    millisecondSlider({
      label: 'jitter',
      maxMs: 300,
      valueMs: jitterMs,
      onInput: (ms) => change({ jitterMs: ms }),
    }),
  ];
}
