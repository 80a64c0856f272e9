import type { ConnectionStats, NetworkConditions } from '../../../network/client/index.js';
import { slider } from './dom.js';

/** How long the buttons that drop a connection keep it down. */
export const OUTAGE_MS = 3000;

export function conditionSliders(
  { latencyMs, jitterMs, loss = 0 }: NetworkConditions,
  change: (changes: Partial<NetworkConditions>) => void,
): HTMLElement[] {
  const delay = { unit: ' ms', step: 10 };
  return [
    slider({
      ...delay,
      label: 'latency',
      max: 1000,
      value: latencyMs,
      onInput: (ms) => change({ latencyMs: ms }),
    }),
    slider({
      ...delay,
      label: 'jitter',
      max: 300,
      value: jitterMs,
      onInput: (ms) => change({ jitterMs: ms }),
    }),
    slider({
      label: 'loss',
      unit: '%',
      step: 1,
      max: 50,
      value: Math.round(100 * loss),
      onInput: (percent) => change({ loss: percent / 100 }),
    }),
  ];
}

/** The path of a connection's play, with its loss. A socket shows none, since it turns loss into delay. */
export function describePath({ path, loss }: ConnectionStats): [path: string, loss: string] {
  return path === 'datagrams' ? [path, `${(100 * loss).toFixed(1)}%`] : ['WebSocket', '–'];
}
