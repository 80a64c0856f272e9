import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { launchChromium } from '../support/chromium.js';
import { inSight } from '../support/sight.js';
import { hasShown, isLive, openArena, serveArena, setLength, slotOf } from './player.js';

const server = await serveArena();
const browser = await launchChromium();
after(() => Promise.all([browser.close(), server.close()]));

const WINDOW = { viewport: { width: 800, height: 640 }, deviceScaleFactor: 0.1 };
const MARKUP = '<img src=x>&amp;';
const WIDE = '語'.repeat(16);

test('two players meet in a lobby, play, and play again', async (t) => {
  const host = await openArena(t, browser, server.url, WINDOW);
  await host.fill('#name', MARKUP);
  const guest = await openArena(t, browser, server.url, WINDOW);
  const pages = [host, guest];

  await t.test('a room is found in the list once its host makes it public', async () => {
    await inSight(guest.locator('#lobby-title'));
    assert.equal(await guest.locator('#rooms li').count(), 0);
    await host.getByLabel('Public', { exact: true }).check();
    await inSight(guest.getByText('Public lobby, 1 of 8'));
    await guest.getByRole('link', { name: 'Join' }).click();
    await inSight(guest.locator('#pilots').getByText(MARKUP));
    assert.equal(guest.url(), host.url());
  });

  await t.test('names and messages show as they are typed, and stay text', async () => {
    await guest.locator('#name').pressSequentially(`${WIDE}!`);
    await inSight(host.locator('#pilots').getByText(WIDE, { exact: true }));
    await host.fill('#lobby-say input', '<script>alert(1)</script>');
    await host.keyboard.press('Enter');
    for (const page of pages) {
      await inSight(page.locator('#chat').getByText(`${MARKUP}: <script>alert(1)</script>`));
      assert.equal(await page.locator('body :is(img, script)').count(), 0);
    }
  });

  await t.test('only the host sets the length, and all see it', async () => {
    assert.ok(await guest.isDisabled('#length'), 'the guest should not set the length');
    await host.selectOption('#length', '5 minutes');
    await guest.waitForFunction(() => document.querySelector('select')?.value === '300');
  });

  await t.test('a refresh keeps the seat and the name', async () => {
    await guest.reload();
    await inSight(guest.locator('#pilots .mine').getByText(WIDE));
    assert.deepEqual([await slotOf(guest), await guest.inputValue('#name')], [1, WIDE]);
  });

  await t.test('the match waits until both are ready', async () => {
    await setLength(host, 8);
    await guest.getByRole('button', { name: 'Ready' }).click();
    await inSight(host.locator('#pilots').getByText('Ready'), guest.getByText('Not ready'));
    await host.getByRole('button', { name: 'Ready' }).click();
    await guest.waitForFunction(() => window.arena.runner.Simulation.tick > 0);
  });

  await t.test('the results have the winner at the top of the board, also after a refresh', async () => {
    await inSight(host.getByText('The time is up'));
    await guest.reload();
    const boards: string[][] = [];
    for (const page of pages) {
      await inSight(page.getByText('The time is up'));
      boards.push(await page.locator('#pilots :is(.pilot, .points)').allTextContents());
    }
    assert.deepEqual(boards[0], boards[1]);
    assert.equal(boards[0].filter((name) => name.startsWith(MARKUP) || name.startsWith(WIDE)).length, 2);
    const [leader, best, , second] = boards[0];
    const isHost = leader.startsWith(MARKUP);
    const verdict = best === second ? 'A draw' : isHost ? 'You win!' : `${leader} wins`;
    assert.equal(await host.textContent('#lobby-title'), verdict);
  });

  await t.test('a latecomer is told that it is over, and changes no board', async (t) => {
    const before = await host.textContent('#pilots');
    const late = await openArena(t, browser, host.url());
    await inSight(late.getByText(/match has ended/), late.getByRole('link', { name: 'New room' }));
    assert.equal(await host.textContent('#pilots'), before);
  });

  await t.test('a rematch needs both, and keeps their seats and names', async () => {
    const earlier = host.url();
    await setLength(host, 600);
    await guest.fill('#name', 'Renamed');
    await guest.getByRole('button', { name: 'Rematch' }).click();
    await inSight(host.getByText('1 of 2 want a rematch'), guest.getByText('Waiting for the others'));
    await host.getByRole('button', { name: 'Rematch' }).click();
    for (const page of pages) await isLive(page);
    await inSight(host.locator('#scores').getByText('Renamed'), guest.locator('#scores').getByText(MARKUP));
    assert.deepEqual(await Promise.all(pages.map(slotOf)), [0, 1]);
    assert.equal(host.url(), guest.url());
    assert.notEqual(host.url(), earlier);
    assert.match((await host.textContent('#clock')) ?? '', /^(10|[5-9]):/);
  });

  await t.test('Enter chats during the match, and then the keys are the ship’s again', async () => {
    await guest.keyboard.press('Enter');
    await guest.keyboard.type('gg <b>wasd</b>');
    await guest.keyboard.press('Enter');
    await hasShown(host, /^Renamed: gg <b>wasd<\/b>$/);
    assert.equal(await guest.evaluate(() => document.activeElement?.localName), 'body');
  });

  await t.test('New room gives up the seat at once, and a bot fills it', async () => {
    await guest.click('#menu-toggle');
    await guest.locator('#menu').getByText('New room').click();
    await hasShown(host, /^Renamed left/);
    await inSight(
      host.locator('#scores').getByText('Rose bot'),
      guest.locator('#pilots').getByText('Renamed'),
    );
    assert.notEqual(guest.url(), host.url());
  });
});
