import assert from 'node:assert/strict';
import type { TestContext } from 'node:test';
import type { Browser, BrowserContextOptions, Page } from 'playwright-core';
import type {} from '../../examples/arena/main.js';
import { relayOptions } from '../../examples/arena/server.js';
import { collectErrors } from '../support/chromium.js';
import { serveDemo } from '../support/demo.js';
import { FEWER_FRAMES, SKIP_DRAWING } from '../support/light-pages.js';
import { documentedPolicy } from '../support/policy.js';
import { inSight, obstaclesTo } from '../support/sight.js';

declare global {
  interface Window {
    shown: Set<string>;
  }
}

const PATIENCE_MS = 120_000;

/** Software WebGL pays for every pixel, so pages are drawn at a fraction of their size. */
const SMALL_WINDOW = { viewport: { width: 480, height: 320 }, deviceScaleFactor: 0.25 };

/** With generous times, so that a loaded machine does not cost a page its seat. */
export const serveArena = (room = {}): ReturnType<typeof serveDemo> =>
  serveDemo('arena', {
    room: {
      ...relayOptions.room,
      checkpointIntervalTicks: 120,
      graceMs: 300_000,
      readyTimeoutMs: 300_000,
      rematchMs: 300_000,
      ...room,
    },
    limits: { idleMs: 300_000, handshakeMs: 300_000, emptyRoomMs: 300_000 },
    queues: { arena: { minPlayers: 2, maxPlayers: 2 } },
  });

export async function openArena(
  t: TestContext,
  browser: Browser,
  url: string,
  { draws = false, ...options }: BrowserContextOptions & { draws?: boolean } = {},
): Promise<Page> {
  const page = await browser.newPage({ ...SMALL_WINDOW, ...options });
  const errors = collectErrors(page);
  page.setDefaultTimeout(PATIENCE_MS);
  t.after(async () => {
    await page.close();
    assert.deepEqual(errors, []);
  });
  await page.addInitScript(FEWER_FRAMES);
  if (!draws) await page.addInitScript(SKIP_DRAWING);
  // Feed lines and states last only moments, so the page keeps a list of all that has been in sight.
  await page.addInitScript(`
    window.shown = new Set();
    const obstaclesTo = ${String(obstaclesTo)};
    const look = () => {
      for (const part of document.querySelectorAll('#feed li, #status b, #curtain-text'))
        if (!shown.has(part.textContent) && !obstaclesTo([part])[0]) shown.add(part.textContent);
    };
    new MutationObserver(look).observe(document, { childList: true, subtree: true });
    setInterval(look, 100);
  `);
  const response = await page.goto(url);
  assert.equal(response?.headers()['content-security-policy'], documentedPolicy());
  return page;
}

export async function hasShown(page: Page, text: RegExp): Promise<void> {
  await page.waitForFunction(
    (source) => [...window.shown].some((line) => new RegExp(source).test(line)),
    text.source,
  );
}

export async function isLive(page: Page): Promise<void> {
  await inSight(
    ...['#status[data-state=live]', '#scores .mine', '#canvas'].map((part) => page.locator(part)),
  );
}

/** Sets a length that the lobby does not offer. */
export async function setLength(host: Page, seconds: number): Promise<void> {
  await inSight(host.locator('#lobby-title'));
  await host.evaluate((seconds) => {
    const { connection, components } = window.arena;
    connection.setProperties(components.Settings, { seconds });
  }, seconds);
}

/** Starts a match alone, of a length that outlasts any test. */
export async function startAlone(host: Page): Promise<void> {
  await setLength(host, 600);
  await host.click('#go');
  await isLive(host);
}

export const slotOf = (page: Page): Promise<number> =>
  page.evaluate(() => window.arena.connection.playerSlot);

export async function inMenu(page: Page, act: () => Promise<void>): Promise<void> {
  await page.click('#menu-toggle');
  await act();
  await page.keyboard.press('Escape');
}

/** Waits until `page` sees a seat's pilot with these intentions, which shows that the seat's inputs count. */
export async function seesPilot(page: Page, seat: number, wanted: Record<string, number>): Promise<void> {
  await page.waitForFunction(
    ([seat, wanted]) => {
      const { runner, components } = window.arena;
      const columns: Record<string, ArrayLike<number>> = runner.get(components.Pilot).unsafe;
      const pilot = runner.get(components.Player).pilot.get(seat);
      return pilot >= 0 && Object.entries(wanted).every(([field, value]) => columns[field][pilot] === value);
    },
    [seat, wanted] as const,
  );
}

/** Compares the hashes of half a second of ticks that all the pages verify from now on. */
export async function assertAgreement(pages: readonly Page[]): Promise<void> {
  const recordings = await Promise.all(
    pages.map((page) =>
      page.evaluateHandle(() => {
        const simulation = window.arena.runner.Simulation;
        const hashes: Record<number, string> = {};
        simulation.onVerified.subscribe((tick) => (hashes[tick] = simulation.hashAt(tick)));
        return hashes;
      }),
    ),
  );
  let ticks: number[] = [];
  let hashes: Record<number, string>[] = [];
  while (ticks.length < 30) {
    for (const page of pages) {
      const tick = await page.evaluate(() => window.arena.runner.Simulation.verifiedTick);
      await page.waitForFunction((tick) => window.arena.runner.Simulation.verifiedTick > tick + 15, tick);
    }
    const all = (hashes = await Promise.all(recordings.map((recording) => recording.jsonValue())));
    ticks = Object.keys(all[0])
      .map(Number)
      .filter((tick) => all.every((own) => tick in own));
  }
  for (const own of hashes)
    assert.deepEqual(
      ticks.map((tick) => own[tick]),
      ticks.map((tick) => hashes[0][tick]),
    );
  for (const page of pages) assert.equal(await page.evaluate(() => window.arena.provider.stats.repairs), 0);
}
