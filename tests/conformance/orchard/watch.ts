import type { Signal, SignalEvent } from 'retick';

export type Heard<Data> = Record<'Predicted' | 'Verified' | 'Cancelled', SignalEvent<Data>[]>;

/** Lists that grow with each of a signal's three streams. */
export function watch<Data>(signal: Signal<Data>): Heard<Data> {
  const heard: Heard<Data> = { Predicted: [], Verified: [], Cancelled: [] };
  signal.Predicted.subscribe((event) => heard.Predicted.push(event));
  signal.Verified.subscribe((event) => heard.Verified.push(event));
  signal.Cancelled.subscribe((event) => heard.Cancelled.push(event));
  return heard;
}
