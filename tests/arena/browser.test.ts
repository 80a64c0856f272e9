import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import type { Page } from 'playwright-core';
import { launchChromium } from '../support/chromium.js';
import { inLowerCase, mistyped } from '../support/invitation.js';
import { inSight } from '../support/sight.js';
import { fingersOn, PHONE } from '../views/fingers.js';
import {
  assertAgreement,
  hasShown,
  inMenu,
  isLive,
  openArena,
  seesPilot,
  serveArena,
  slotOf,
  startAlone,
} from './player.js';

const server = await serveArena();
const { url } = server;
const browser = await launchChromium();
after(() => Promise.all([browser.close(), server.close()]));

/** Steers right and stops again, and waits for the other page to see both. */
async function steer(player: Page, watcher: Page): Promise<void> {
  const seat = await slotOf(player);
  await player.keyboard.down('d');
  await seesPilot(watcher, seat, { moveX: 1 });
  await player.keyboard.up('d');
  await seesPilot(watcher, seat, { moveX: 0 });
}

test('two pages play one match through the relay', async (t) => {
  const host = await openArena(t, browser, url);
  await startAlone(host);
  await host.keyboard.down('s');
  await host.waitForFunction(() => window.arena.runner.Simulation.verifiedTick > 300);
  const guest = await openArena(t, browser, host.url());

  await t.test('the invite link joins a match in motion', async () => {
    await isLive(guest);
    assert.equal(await slotOf(guest), 1);
    await hasShown(guest, /You are Rose/);
    await hasShown(host, /Rose joined/);
    await seesPilot(guest, 0, { moveY: 1 });
    await assertAgreement([host, guest]);
    await host.keyboard.up('s');
    const names = await guest.locator('#scores .pilot').allTextContents();
    assert.deepEqual(names.map((name) => name.replace(' (bot)', '')).sort(), [
      'Azure',
      'Ember bot',
      'Lime bot',
      'Rose',
    ]);
  });

  await t.test('with added latency both roll back, and verified hashes match', async () => {
    for (const page of [host, guest])
      await inMenu(page, () => page.click('#latency').then(() => page.fill('#latency', '150')));
    await guest.waitForFunction(() => window.arena.connection.stats.roundTripMs >= 140);
    for (const [player, watcher] of [
      [host, guest],
      [guest, host],
    ]) {
      const rollbacks = (): Promise<number> =>
        watcher.evaluate(() => window.arena.runner.Simulation.stats.rollbacks);
      const before = await rollbacks();
      await player.mouse.move(240, 200);
      await player.mouse.down();
      // A starved page can get an input before it simulates that tick, so one try may not be enough.
      for (let tries = 0; tries < 50 && (await rollbacks()) === before; tries++) await steer(player, watcher);
      assert.ok((await rollbacks()) > before);
    }
    await assertAgreement([host, guest]);
    await guest.mouse.up();
  });

  await t.test('a dropped connection comes back to its seat', async () => {
    await inMenu(guest, () => guest.click('#drop'));
    await hasShown(guest, /^Reconnecting/);
    await hasShown(guest, /^Reconnected/);
    await steer(guest, host);
    assert.equal(await slotOf(guest), 1);
    await assertAgreement([host, guest]);
  });

  await t.test('a refreshed page is the same player', async () => {
    const playerId = (): Promise<unknown> => guest.evaluate(() => window.arena.connection.playerId);
    const before = await playerId();
    await guest.reload();
    await isLive(guest);
    assert.deepEqual([await playerId(), await slotOf(guest)], [before, 1]);
    await steer(guest, host);
    await assertAgreement([host, guest]);
  });

  await t.test('a frozen page holds nobody up, has a bot fly for it, and takes over again', async () => {
    await guest.keyboard.down('a');
    await seesPilot(host, 1, { moveX: -1 });
    const session = await guest.context().newCDPSession(guest);
    await session.send('Debugger.enable');
    const paused = new Promise((resolve) => session.once('Debugger.paused', resolve));
    await session.send('Debugger.pause');
    await paused;

    await inSight(host.locator('#scores').getByText('Rose (bot)'));
    await hasShown(host, /Rose is away, so a bot takes over/);
    // The player never fires in this test.
    await seesPilot(host, 1, { fire: 1 });
    const tick = await host.evaluate(() => window.arena.runner.Simulation.verifiedTick);
    await host.waitForFunction((tick) => window.arena.runner.Simulation.verifiedTick > tick + 480, tick);
    await session.send('Debugger.disable');

    await hasShown(guest, /^Caught up after/);
    await hasShown(host, /Rose is back/);
    await seesPilot(host, 1, { moveX: -1, moveY: 0, fire: 0 });
    await assertAgreement([host, guest]);
  });

  await t.test('the Freeze button shows the same recovery', async () => {
    await inMenu(host, () => host.click('#freeze'));
    await hasShown(host, /^Frozen/);
    await isLive(host);
    await hasShown(host, /^Caught up after/);
    await assertAgreement([host, guest]);
  });

  await t.test('a device that cannot keep up is told so, until it can', async () => {
    const burden = await guest.evaluateHandle(() =>
      window.arena.runner.Simulation.observe({
        beforeSystem() {
          for (const endMs = performance.now() + 2; performance.now() < endMs;);
        },
        afterSystem() {},
      }),
    );
    await hasShown(guest, /^Device too slow/);
    await burden.evaluate((subscription) => subscription.unsubscribe());
    await isLive(guest);
  });

  await t.test('the feed has kills, and never saw the guest leave', async () => {
    await hasShown(host, / shot down /);
    assert.equal(await host.evaluate(() => window.shown.has('Rose left')), false);
  });
});

test('a phone moves, fires and dashes by touch, with every control on screen', async (t) => {
  const page = await openArena(t, browser, url, { ...PHONE, draws: true });
  const fingers = await fingersOn(page);
  await startAlone(page);
  await fingers.press([80, 540], [260, 540]);
  await fingers.drag([80, 440], [340, 540]);
  await seesPilot(page, 0, { moveX: 0, moveY: -1, aim: 0, fire: 1 });
  await fingers.lift();
  await seesPilot(page, 0, { moveY: 0, fire: 0 });

  const dashes = await page.evaluateHandle(() => {
    const { runner, components } = window.arena;
    const seats: number[] = [];
    runner.get(components.Dashed).Verified.subscribe(({ data }) => seats.push(data.seat));
    return seats;
  });
  // A tap is lost on a ship that a bot has just shot down.
  const hasDashed = async (): Promise<boolean> => (await dashes.jsonValue()).includes(0);
  for (let tries = 0; tries < 200 && !(await hasDashed()); tries++) await page.tap('#dash');
  assert.ok(await hasDashed());

  for (const controls of ['#scores, #health, #status, #dash', '#menu :is(a, button, label)']) {
    for (const control of await page.locator(controls).all()) {
      const box = await control.boundingBox();
      const fits = box && box.x >= 0 && box.x + box.width <= 360 && box.y >= 0 && box.y + box.height <= 640;
      assert.ok(fits, `${await control.textContent()} is at ${JSON.stringify(box)}`);
      await inSight(control);
    }
    await page.tap('#menu-toggle');
  }
});

test('quick play puts two strangers in one room', async (t) => {
  const first = await openArena(t, browser, url);
  await first.locator('#lobby').getByText('Quick play').click();
  await inSight(first.getByText('Looking for players'), first.getByText('Cancel'));
  const second = await openArena(t, browser, `${url}?quick`);
  await Promise.all([isLive(first), isLive(second)]);
  assert.match(first.url(), /\?room=./);
  assert.equal(second.url(), first.url());
  await steer(second, first);
  await assertAgreement([first, second]);

  // A press reaches the game only if nothing lies over it.
  await second.mouse.move(240, 200);
  await second.mouse.down();
  await seesPilot(first, await slotOf(second), { fire: 1 });
  await hasShown(second, /^You are /);
  assert.equal(await second.evaluate(() => window.shown.has('Reconnected')), false);
});

test('a code is found in lower case, and a mistyped one is no room, with a way on', async (t) => {
  const host = await openArena(t, browser, url);
  await inSight(host.locator('#lobby-title'));
  const friend = await openArena(t, browser, mistyped(host.url()));
  await inSight(friend.getByText('No room has that code'), friend.getByRole('link', { name: 'New room' }));
  await friend.goto(inLowerCase(host.url()));
  await inSight(friend.locator('#lobby-title'));
  assert.deepEqual([friend.url(), await slotOf(friend)], [host.url(), 1]);
});
