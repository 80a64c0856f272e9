// What the front page promises, and the tools around a match.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { after, test } from 'node:test';
import type { Locator, Page } from 'playwright-core';
import { Replay } from 'retick';
import { launchChromium } from '../support/chromium.js';
import { inSight } from '../support/sight.js';
import { PHONE } from '../views/fingers.js';
import { assertAgreement, isLive, openArena, seesPilot, serveArena, startAlone } from './player.js';

const server = await serveArena({ maxPlayers: 2 });
const browser = await launchChromium();
after(() => Promise.all([browser.close(), server.close()]));

const DESKTOP = { viewport: { width: 1280, height: 720 }, deviceScaleFactor: 0.1 };

async function overlap(first: Locator, second: Locator): Promise<boolean> {
  const [a, b] = [(await first.boundingBox())!, (await second.boundingBox())!];
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

const shownTick = async (viewer: Locator): Promise<number> =>
  Number(/tick\s(\d+)/.exec((await viewer.locator('output').textContent()) ?? '')?.[1]);

async function openFile(page: Page, buffer: Buffer): Promise<void> {
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), page.getByText('Open…').click()]);
  await chooser.setFiles({ name: 'match.replay', mimeType: 'application/octet-stream', buffer });
}

test('a lone visitor tries each tool', async (t) => {
  const page = await openArena(t, browser, server.url, DESKTOP);
  await startAlone(page);
  const viewer = page.getByRole('region', { name: 'Replay' });
  const panel = page.getByRole('complementary');

  await t.test('the F3 hint opens the panel, and lag and loss have one value each', async () => {
    await page.getByRole('button', { name: 'F3 Debug' }).click();
    const inForce = (): Promise<unknown> => page.evaluate(() => window.arena.connection.conditions);
    await panel.getByRole('slider', { name: 'jitter' }).fill('20');
    await page.locator('#latency').fill('120');
    await panel.getByText('120 ms', { exact: true }).first().waitFor();
    await page.locator('#loss').fill('3');
    await panel.getByText('3%', { exact: true }).waitFor();
    assert.deepEqual(await inForce(), { latencyMs: 120, jitterMs: 20, loss: 0.03 });
    assert.equal(await panel.getByRole('slider', { name: 'latency' }).inputValue(), '120');

    for (const name of ['latency', 'jitter', 'loss']) await panel.getByRole('slider', { name }).fill('0');
    await page.keyboard.press('F3');
    await inSight(page.locator('#menu').getByText('+0 ms'), page.locator('#menu').getByText('0%'));
    assert.deepEqual(await inForce(), { latencyMs: 0, jitterMs: 0, loss: 0 });
  });

  await t.test('the component picker leaves the keys to the game', async () => {
    await page.keyboard.press('F3');
    for (const keys of [['ArrowDown', 'Enter'], ['Escape']]) {
      await panel.getByRole('combobox').click();
      for (const key of keys) await page.keyboard.press(key);
      await page.keyboard.down('s');
      await seesPilot(page, 0, { moveX: 0, moveY: 1 });
      await page.keyboard.up('s');
      await seesPilot(page, 0, { moveX: 0, moveY: 0 });
    }
    await page.keyboard.press('F3');
  });

  await t.test('Force a desync shows the alarm, the repair and the field', async () => {
    await page.getByText('Force a desync').click();
    const field = /Score\.points: (\d+) for player \d, (\d+) for player \d/;
    const card = page.locator('#desync-card');
    await card.getByText(/^(The report|Stopped)$/).waitFor();
    const [, one, other] = field.exec(await card.innerText()) ?? assert.fail(await card.innerText());
    assert.equal(Math.abs(Number(one) - Number(other)), 100);
    await inSight(card.getByText('The alarm'), card.getByText('The repair'), card.getByText(field));
    assert.ok(Number(await page.textContent('#scores .mine .points')) < 100, 'the points should be gone');
    await card.getByRole('button', { name: 'Close' }).click();
    await page.keyboard.press('F3');
    await panel.getByText(field).waitFor();
    await page.keyboard.press('F3');
  });

  await t.test('a full room offers to be watched', async (t) => {
    const late = await openArena(t, browser, page.url());
    await inSight(late.getByText('This room is full'));
    await late.getByRole('link', { name: 'Watch it' }).click();
    await inSight(late.getByText('Spectating'), late.locator('#scores').getByText('Guest'));
    assert.equal(await late.locator('#scores .mine, #health:visible, #dash:visible').count(), 0);
    assert.equal(
      await page.locator('#spectate').evaluate((link: HTMLAnchorElement) => link.href),
      late.url(),
    );
    await assertAgreement([page, late]);
  });

  await t.test('a replay saved after a reload says where it starts', async () => {
    await page.reload();
    await isLive(page);
    const tick = await page.evaluate(() => window.arena.runner.Simulation.verifiedTick);
    await page.waitForFunction((tick) => window.arena.runner.Simulation.verifiedTick > tick + 240, tick);
    await page.keyboard.press('F3');
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      panel.getByText('Save replay').click(),
    ]);
    const file = readFileSync(await download.path());
    const { firstTick } = Replay.parse(file);
    assert.ok(firstTick > 0, 'the replay should start at a checkpoint');
    const note = new RegExp(`It starts at \\d+:\\d\\d \\(tick ${firstTick}\\)`);
    await inSight(panel.getByText(note));
    await panel.getByRole('button', { name: 'Replay', exact: true }).click();
    await inSight(viewer.getByText(note));

    await openFile(page, Buffer.from('<b>not a replay</b>'));
    await inSight(viewer.getByRole('alert').getByText(/not a .*replay/));
    await openFile(page, file);
    await viewer.getByRole('alert').waitFor({ state: 'hidden' });
  });

  await t.test('the viewer pauses, seeks, changes speed, and gives the match back', async () => {
    const position = viewer.getByRole('slider');
    const [first, last] = await position.evaluate(({ min, max }: HTMLInputElement) => [+min, +max]);
    await viewer.getByRole('combobox').selectOption('8×');
    await inSight(viewer.getByText(`tick ${last}`), viewer.getByRole('button', { name: 'Play' }));

    await viewer.getByRole('combobox').selectOption('0.25×');
    await viewer.getByRole('button', { name: 'Play' }).click();
    await inSight(viewer.getByRole('button', { name: 'Pause' }));
    await page.keyboard.press('Space');
    await inSight(viewer.getByRole('button', { name: 'Play' }));
    assert.ok((await shownTick(viewer)) < last, 'it should have started again');

    for (const tick of [first + 180, first]) {
      await position.fill(String(tick));
      const left = 600 - Math.floor(tick / 60);
      await inSight(
        page.locator('#clock').getByText(`${Math.floor(left / 60)}:${String(left % 60).padStart(2, '0')}`),
      );
      assert.equal(await shownTick(viewer), tick);
    }
    assert.equal(await viewer.getByRole('alert').textContent(), '');
    await viewer.getByText('Close').click();
    await isLive(page);
  });

  await t.test('Leave goes to the front page', async () => {
    await page.click('#menu-toggle');
    await page.locator('#menu').getByText('Leave').click();
    await inSight(page.getByText('Play the arena'));
  });
});

test('on a phone nothing hides "Link copied" or the clock', async (t) => {
  const options = { ...PHONE, deviceScaleFactor: 0.25, permissions: ['clipboard-read', 'clipboard-write'] };
  const page = await openArena(t, browser, server.url, options);
  await startAlone(page);
  // It lasts three seconds, which a loaded machine may miss.
  await page.evaluate(
    'window.setTimeout = ((set) => (run, ms) => set(run, ms === 3000 ? 1e6 : ms))(setTimeout)',
  );
  await page.tap('#menu-toggle');
  await page.tap('#invite');
  await inSight(page.locator('#menu').getByText('Link copied'));
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), page.url());

  await page.tap('#drop');
  await inSight(page.locator('#status').getByText('Reconnecting'));
  for (const part of ['#status', '#scores'])
    assert.equal(await overlap(page.locator(part), page.locator('#clock')), false, part);
});

test("the front page's links set their experiments going", async (t) => {
  const page = await openArena(t, browser, `${server.url}?try=guest`);
  await inSight(page.locator('#scores').getByText('Guest'));
  await page.waitForFunction(() => window.arena.runner.Simulation.stats.rollbacks > 0);
  await page.goto(`${server.url}?try=spectate`);
  await inSight(page.getByText('Spectating'), page.locator('#scores').getByText('Guest'));
});
