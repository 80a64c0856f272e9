import assert from 'node:assert/strict';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import type { Page } from 'playwright-core';
import { createRelay } from 'retick/server';
import { collectErrors, launchChromium } from '../support/chromium.js';
import { servePage } from '../support/site.js';
import { LOOPBACK, UdpProxy } from '../support/udp-proxy.js';
import { schema } from './game/game.js';

const PATIENCE_MS = 90_000;
const TICKS_ON_EACH_PATH = 300;
/** As the manual says, a policy need allow only the socket. */
const POLICY = `<script>document.head.innerHTML = '<meta http-equiv="Content-Security-Policy" content="connect-src ws:">'</script>`;
/** On a machine with no other, Chromium uses the loopback interface only for a page that may use the microphone. */
const isOffline = Object.values(networkInterfaces()).every((list) => list?.every(({ internal }) => internal));

/** Waits until that many ticks have been verified while play was on the path. */
async function playOn(page: Page, path: string): Promise<void> {
  await page.evaluate(
    ([wanted, ticks]) =>
      new Promise<void>((resolve) => {
        const { runner, connection } = window.player;
        let count = 0;
        runner.Simulation.onVerified.subscribe(() => {
          if (connection.stats.path === wanted && ++count === ticks) resolve();
        });
      }),
    [path, TICKS_ON_EACH_PATH] as const,
  );
}

test(
  'two pages play through a proxy that drops 5%, and go on over WebSocket when it closes',
  { timeout: 3 * PATIENCE_MS },
  async (t) => {
    const proxy = await UdpProxy.start(t);
    const [browser, site, relay] = await Promise.all([
      launchChromium({ args: isOffline ? ['--allow-loopback-in-peer-connection'] : [] }),
      servePage(join(import.meta.dirname, 'datagrams-page.ts'), POLICY),
      createRelay({ schema, metrics: true, datagrams: { publicAddress: `${LOOPBACK}:${proxy.port}` } }),
    ]);
    t.after(() => Promise.all([browser.close(), site.close(), relay.close()]));
    proxy.target = relay.datagramPort ?? 0;
    proxy.loss = 0.05;
    const metric = async (name: string): Promise<number> => {
      const text = await (await fetch(`http://${LOOPBACK}:${relay.port}/metrics`)).text();
      return Number(new RegExp(`^retick_${name} (.+)$`, 'm').exec(text)?.[1]);
    };
    const pages = await Promise.all(
      [0, 1].map(() => browser.newPage({ permissions: isOffline ? ['microphone'] : [] })),
    );
    const errors = pages.map(collectErrors);
    const onEach = <T>(act: (page: Page) => Promise<T>): Promise<T[]> => Promise.all(pages.map(act));
    for (const page of pages) page.setDefaultTimeout(PATIENCE_MS);
    await onEach((page) => page.goto(`${site.url}#${relay.url}`));
    await onEach((page) => page.waitForFunction(() => window.player?.connection.stats.path === 'datagrams'));

    await onEach((page) => playOn(page, 'datagrams'));
    for (const loss of await onEach((page) => page.evaluate(() => window.player.connection.stats.loss)))
      assert.ok(loss > 0.005 && loss < 0.25, `A page saw a loss of ${loss}`);
    assert.ok(proxy.counts.dropped > 20 && (await metric('datagrams_lost_total')) > 0);

    await onEach((page) => page.waitForFunction(() => window.player.connection.stats.path === 'datagrams'));
    proxy.close();
    await onEach((page) => playOn(page, 'websocket'));
    assert.equal(await metric('connections_on_datagrams'), 0);

    const sent = await onEach((page) =>
      page.evaluate(() => {
        const { own, connection } = window.player;
        own.tapping = false;
        return { slot: connection.playerSlot, taps: own.taps };
      }),
    );
    await onEach((page) =>
      page.waitForFunction(
        (all) => all.every(({ slot, taps }) => window.player.walker.taps[slot] === taps),
        sent,
      ),
    );
    const [first, second] = await onEach((page) =>
      page.evaluate(() => {
        const { walker, connection, provider, hashes } = window.player;
        const { reconnects, path } = connection.stats;
        const { repairs, refusedInputs } = provider.stats;
        const outOfOrder = walker.outOfOrder[0] + walker.outOfOrder[1];
        return { hashes, health: { path, reconnects, repairs, refusedInputs, outOfOrder } };
      }),
    );
    for (const { health } of [first, second])
      assert.deepEqual(health, {
        path: 'websocket',
        reconnects: 0,
        repairs: 0,
        refusedInputs: 0,
        outOfOrder: 0,
      });
    const shared = Object.keys(first.hashes)
      .map(Number)
      .filter((tick) => tick in second.hashes);
    assert.ok(shared.length > 1.5 * TICKS_ON_EACH_PATH && sent.every(({ taps }) => taps > 100));
    assert.deepEqual(
      shared.filter((tick) => first.hashes[tick] !== second.hashes[tick]),
      [],
    );
    assert.deepEqual([await metric('divergences_total'), errors.flat()], [0, []]);
  },
);
