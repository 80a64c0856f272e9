import { useCallback, useEffect, useRef, useSyncExternalStore } from 'react';
import type { Class, ECSRunner, Signal, SignalEvent, Stream } from '../core/index.js';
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
  const signal = useRunner().get(SignalClass);
  useStream(signal.Predicted, listeners.onPredicted);
  useStream(signal.Verified, listeners.onVerified);
  useStream(signal.Cancelled, listeners.onCancelled);
}

function isPlain(value: unknown): value is Record<string, unknown> {
  if (typeof value !== 'object' || value === null) return false;
  return (
    Array.isArray(value) || ArrayBuffer.isView(value) || Object.getPrototypeOf(value) === Object.prototype
  );
}

function haveEqualContents(a: unknown, b: unknown): boolean {
  if (Object.is(a, b)) return true;
  if (!isPlain(a) || !isPlain(b) || a.constructor !== b.constructor) return false;
  const keys = Object.keys(a);
  return (
    keys.length === Object.keys(b).length &&
    keys.every((key) => key in b && haveEqualContents(a[key], b[key]))
  );
}

/**
 * What `select` reads from the predicted state. The component renders again only on a frame that changes it.
 * Arrays and plain objects are compared by content. Return copies: a live column never differs from itself.
 */
export function useGameState<Value>(
  select: (runner: ECSRunner) => Value,
  isEqual: (a: Value, b: Value) => boolean = haveEqualContents,
): Value {
  const game = useRunningGame();
  const last = useRef<{ value: Value; select: unknown; frame: number }>(undefined);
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
    const value = known && isEqual(known.value, fresh) ? known.value : fresh;
    last.current = { value, select, frame: game.frame };
    return value;
  });
}
