import { useCallback, useEffect, useRef, useSyncExternalStore } from 'react';
import { checkOptionKeys } from '../../../bindings/check-options.js';
import type { Class, ECSRunner, Signal, SignalEvent, Stream } from '../../index.js';
import { copyContents, haveEqualContents } from './contents.js';
import { useRunningGame } from './runner-provider.js';
import { useLatest } from './use-latest.js';

export function useRunner(): ECSRunner {
  return useRunningGame().runner;
}

/** Listens to any stream, such as a connection's, while the component is mounted. */
export function useStream<Value>(
  stream: Stream<Value>,
  listener: ((value: Value) => void) | undefined,
): void {
  const latest = useLatest(listener);
  useEffect(() => {
    const subscription = stream.subscribe((value) => latest.current?.(value));
    return () => subscription.unsubscribe();
  }, [stream, latest]);
}

/** Runs on every animation frame, after the runner's update. */
export function useFrame(listener: (elapsedMs: number) => void): void {
  useStream(useRunningGame().frames, listener);
}

export interface SignalListeners<Data extends object> {
  readonly onPredicted?: (event: SignalEvent<Data>) => void;
  readonly onVerified?: (event: SignalEvent<Data>) => void;
  readonly onCancelled?: (event: SignalEvent<Data>) => void;
}

export function useSignal<Data extends object>(
  SignalClass: Class<Signal<Data>>,
  listeners: SignalListeners<Data>,
): void {
  checkOptionKeys('useSignal', listeners, { onPredicted: true, onVerified: true, onCancelled: true });
  const signal = useRunner().get(SignalClass);
  useStream(signal.Predicted, listeners.onPredicted);
  useStream(signal.Verified, listeners.onVerified);
  useStream(signal.Cancelled, listeners.onCancelled);
}

/**
 * What `select` reads from the predicted state. The component renders again only on a frame that changes it.
 * Arrays and plain objects are compared by content, even those that change in place, as a column does.
 */
export function useGameState<Value>(
  select: (runner: ECSRunner) => Value,
  isEqual?: (a: Value, b: Value) => boolean,
): Value {
  const game = useRunningGame();
  const last = useRef<{ value: Value; contents: Value; select: unknown; frame: number }>(undefined);
  const subscribe = useCallback(
    (notify: () => void) => {
      const subscription = game.frames.subscribe(notify);
      return () => subscription.unsubscribe();
    },
    [game],
  );
  return useSyncExternalStore(subscribe, () => {
    const known = last.current;
    if (known?.frame === game.frame && known.select === select) return known.value;
    const fresh = select(game.runner);
    if (known && (isEqual ?? haveEqualContents)(known.contents, fresh)) {
      last.current = { ...known, select, frame: game.frame };
    } else {
      const contents = isEqual ? fresh : copyContents(fresh);
      // React takes the same object for the same value.
      const value = known && Object.is(known.value, fresh) ? contents : fresh;
      last.current = { value, contents, select, frame: game.frame };
    }
    return last.current.value;
  });
}
