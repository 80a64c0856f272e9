import { checkOptionKeys } from '../../../bindings/check-options.js';
import type { Signal, SignalEvent, Subscription } from '../../index.js';

export interface SignalEffect<Data extends object, Effect> {
  /** Starts the effect as soon as the event is predicted. Return nothing if there is nothing to undo. */
  readonly play: (event: SignalEvent<Data>) => Effect | undefined;
  /** Takes back what `play` returned, when a rollback cancels the event. */
  readonly undo: (effect: Effect) => void;
}

/** Pairs each predicted event with its effect. Events from catching up are old news, and play nothing. */
export function playOnSignal<Data extends object, Effect>(
  signal: Signal<Data>,
  options: SignalEffect<Data, Effect>,
): Subscription {
  checkOptionKeys('playOnSignal', options, { play: true, undo: true });
  const { play, undo } = options;
  const open = new Map<SignalEvent<Data>['id'], Effect>();
  const subscriptions = [
    signal.Predicted.subscribe((event) => {
      const effect = event.late ? undefined : play(event);
      if (effect !== undefined) open.set(event.id, effect);
    }),
    signal.Verified.subscribe(({ id }) => open.delete(id)),
    signal.Cancelled.subscribe(({ id }) => {
      const effect = open.get(id);
      open.delete(id);
      if (effect !== undefined) undo(effect);
    }),
  ];
  return { unsubscribe: () => subscriptions.forEach((subscription) => subscription.unsubscribe()) };
}
