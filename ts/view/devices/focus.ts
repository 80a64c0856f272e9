/** Calls `release` whenever the page stops hearing input: the browser then sends no key-up or pointer-up. */
export function onFocusLost(release: () => void, signal: AbortSignal): void {
  window.addEventListener('blur', release, { signal });
  window.addEventListener('pagehide', release, { signal });
  document.addEventListener('visibilitychange', () => document.hidden && release(), { signal });
}
