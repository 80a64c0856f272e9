import { useInsertionEffect, useRef } from 'react';

/** The value from the last committed render, for callbacks that outlive it. Set before any other effect runs. */
export function useLatest<Value>(value: Value): { readonly current: Value } {
  const latest = useRef(value);
  useInsertionEffect(() => {
    latest.current = value;
  });
  return latest;
}
