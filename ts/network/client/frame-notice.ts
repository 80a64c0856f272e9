import type { ECSRunner } from '../../simulation/runner/runner.js';

export const RUNNER_EVENT = 'retick:runner';

/** Tells the page around a framed game of its runner, for the dev player. Only a page of the same origin hears. */
export function noticeToFrame(runner: ECSRunner): void {
  globalThis.frameElement?.dispatchEvent(new CustomEvent(RUNNER_EVENT, { detail: runner }));
}
