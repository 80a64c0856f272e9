import assert from 'node:assert/strict';
import type { Page } from 'playwright-core';
import { RUNNER_EVENT } from '../../ts/network/client/frame-notice.js';
import type { RelayInputProvider } from '../../ts/network/client/index.js';
import type { ECSRunner } from '../../ts/index.js';

declare global {
  interface Window {
    framedRunner?: ECSRunner;
  }
}

export async function openDevPlayer(page: Page, url: string): Promise<void> {
  await page.addInitScript((type) => {
    frameElement?.addEventListener(type, (event) => {
      window.framedRunner = (event as CustomEvent<ECSRunner>).detail;
    });
  }, RUNNER_EVENT);
  await page.goto(url);
}

/** Waits until the dev player's two instances agree on a hash of a match other than `earlier`. Gives its seed. */
export async function agreedMatch(page: Page, earlier = ''): Promise<string> {
  const found = await page.waitForFunction((earlier) => {
    const seats = [...document.querySelectorAll('*')]
      .flatMap((node) => [...(node.shadowRoot?.querySelectorAll('iframe') ?? [])])
      .map(({ contentWindow }) => {
        const runner = contentWindow?.framedRunner;
        const rows = (runner?.InputProviderInstance as RelayInputProvider | undefined)?.hashes.rows ?? [];
        return {
          seed: runner?.config.seed.join() ?? earlier,
          agreed: rows.some(({ agreeing }) => agreeing.length === 2),
          differed: rows.some(({ differing }) => differing.length > 0),
        };
      });
    return seats.length === 2 && seats.every(({ seed, agreed }) => seed !== earlier && agreed) && seats;
  }, earlier);
  const seats = (await found.jsonValue()) || [];
  assert.deepEqual(seats[1], seats[0]);
  assert.equal(seats[0].differed, false);
  return seats[0].seed;
}
