import assert from 'node:assert/strict';
import { fileURLToPath } from 'node:url';
import { after, test, type TestContext } from 'node:test';
import type { BrowserContextOptions, Page } from 'playwright-core';
import { collectErrors, launchChromium } from '../support/chromium.js';
import { servePage } from '../support/site.js';
import { fingersOn, PHONE } from './fingers.js';

const BODY = `<meta name="viewport" content="width=device-width">
  <div style="position:fixed;inset:100px 50% 0 0"><button style="width:80px;height:40px"></button></div>
  <div style="position:fixed;inset:100px 0 0 50%"></div>
  <input><iframe width="40" height="40" srcdoc="<input>"></iframe>`;

const site = await servePage(fileURLToPath(new URL('pages/devices.ts', import.meta.url)), BODY);
const browser = await launchChromium();
after(() => Promise.all([browser.close(), site.close()]));

async function open(
  t: TestContext,
  options: BrowserContextOptions = { viewport: PHONE.viewport },
): Promise<Page> {
  const page = await browser.newPage(options);
  const errors = collectErrors(page);
  t.after(async () => {
    await page.close();
    assert.deepEqual(errors, []);
  });
  await page.goto(site.url);
  return page;
}

/** Focus moving into a frame blurs the window for real, and takes the key-ups with it. */
const blur = (page: Page): Promise<void> => page.frameLocator('iframe').locator('input').focus();

const keyboardStick = (page: Page): Promise<number[]> =>
  page.evaluate(() => [window.devices.keyboard.stick.x, window.devices.keyboard.stick.y]);

const thumbs = (page: Page): Promise<number[]> =>
  page.evaluate(() => [window.devices.leftThumb, window.devices.rightThumb].flatMap(({ x, y }) => [x, y]));

test('keys make a direction of length one, and are released on blur', async (t) => {
  const page = await open(t);
  await page.keyboard.down('d');
  assert.deepEqual(await keyboardStick(page), [1, 0]);
  await page.keyboard.down('ArrowUp');
  assert.deepEqual(
    (await keyboardStick(page)).map((axis) => axis.toFixed(3)),
    ['0.707', '-0.707'],
  );
  await blur(page);
  assert.deepEqual(await keyboardStick(page), [0, 0]);
  assert.equal(await page.evaluate(() => window.devices.keyboard.takePress('KeyD')), false);
});

test('a tap between two reads counts once, and auto-repeat is no new press', async (t) => {
  const page = await open(t);
  const take = (): Promise<boolean> => page.evaluate(() => window.devices.keyboard.takePress('Space'));
  await page.keyboard.press('Space');
  assert.deepEqual([await take(), await take()], [true, false]);
  await page.keyboard.down('Space');
  await take();
  await page.keyboard.down('Space');
  assert.equal(await take(), false);
});

test('typing in a field steers nothing, and a key held from before is still released', async (t) => {
  const page = await open(t);
  await page.keyboard.down('w');
  await page.focus('input');
  await page.keyboard.up('w');
  await page.keyboard.press('Space');
  await page.keyboard.down('d');
  assert.deepEqual(await keyboardStick(page), [0, 0]);
  assert.equal(await page.inputValue('input'), ' d');
});

test('a disposed keyboard hears nothing', async (t) => {
  const page = await open(t);
  await page.keyboard.down('w');
  await page.evaluate(() => window.devices.keyboard.dispose());
  await page.keyboard.down('d');
  assert.deepEqual(await keyboardStick(page), [0, 0]);
});

test('mouse buttons press on the element only, combine, and release anywhere or on blur', async (t) => {
  const page = await open(t);
  const read = (): Promise<unknown[]> =>
    page.evaluate(() => {
      const { mouse } = window.devices;
      return [mouse.x, mouse.y, mouse.isDown('left'), mouse.isDown('right')];
    });
  await page.mouse.move(100, 300);
  await page.mouse.down();
  await page.mouse.move(200, 300);
  assert.deepEqual(await read(), [20, 200, false, false]);
  await page.mouse.up();
  await page.mouse.down();
  await page.mouse.down({ button: 'right' });
  assert.deepEqual(await read(), [20, 200, true, true]);
  await page.mouse.move(100, 300);
  await page.mouse.up({ button: 'right' });
  assert.deepEqual(await read(), [-80, 200, true, false]);
  await blur(page);
  assert.deepEqual(await read(), [-80, 200, false, false]);
});

test('the mouse gives its movement while it is dragged or locked, and at no other time', async (t) => {
  const page = await open(t);
  const take = (): Promise<unknown> => page.evaluate(() => window.devices.mouse.takeMovement());
  await page.mouse.move(200, 300);
  await page.mouse.move(210, 300);
  assert.deepEqual(await take(), { x: 0, y: 0 });
  await page.mouse.down();
  await page.mouse.move(230, 290, { steps: 2 });
  await page.mouse.up();
  assert.deepEqual(
    [await take(), await take()],
    [
      { x: 20, y: -10 },
      { x: 0, y: 0 },
    ],
  );

  // All in one call, since the headless shell spins for as long as a lock is held.
  const locked = await page.evaluate(async () => {
    const { mouse } = window.devices;
    const isLocked = await mouse.lock();
    // Under a lock, the browser's own events depend on where it keeps the hidden pointer.
    mouse.takeMovement();
    document.pointerLockElement!.dispatchEvent(
      new PointerEvent('pointermove', { movementX: 7, movementY: 3, button: -1 }),
    );
    const moved = mouse.takeMovement();
    mouse.dispose();
    return { isLocked, moved };
  });
  assert.deepEqual(locked, { isLocked: true, moved: { x: 7, y: 3 } });
  await page.waitForFunction(() => !window.devices.mouse.isLocked);
  assert.equal(await page.evaluate(() => window.devices.mouse.lock()), false);
});

test('a lock that the browser refuses, or does not have, resolves to false', async (t) => {
  const page = await open(t);
  const outcomes = await page.evaluate(async () => {
    document.querySelectorAll('div')[1].remove();
    const detached = await window.devices.mouse.lock();
    Object.assign(Element.prototype, { requestPointerLock: undefined });
    return [detached, await window.devices.mouse.lock()];
  });
  assert.deepEqual(outcomes, [false, false]);
});

test('a gamepad has a dead zone, and is released on blur and when unplugged', async (t) => {
  const page = await open(t);
  // Chromium cannot emulate a pad, so this one stands in for the hardware.
  const plugIn = (connected: boolean): Promise<void> =>
    page.evaluate((connected) => {
      const pad = {
        connected,
        index: 1,
        mapping: 'standard',
        axes: [1, 0, 0.1, 0.1],
        buttons: [{ pressed: true }],
      };
      navigator.getGamepads = () => [null, pad as unknown as Gamepad];
    }, connected);
  const poll = (): Promise<unknown[]> =>
    page.evaluate(() => {
      const { gamepad } = window.devices;
      gamepad.poll();
      return [gamepad.leftStick.x, gamepad.rightStick.x, gamepad.isDown('south'), gamepad.takePress('south')];
    });
  await plugIn(true);
  assert.deepEqual(await poll(), [1, 0, true, true]);
  assert.deepEqual(await poll(), [1, 0, true, false]);
  await blur(page);
  assert.deepEqual(await poll(), [0, 0, false, false]);
  await page.focus('input');
  assert.deepEqual(await poll(), [1, 0, true, true]);
  await plugIn(false);
  assert.deepEqual(await poll(), [0, 0, false, false]);
});

test('a device with no standard mapping steers nothing, and does not hide the pad behind it', async (t) => {
  const page = await open(t);
  const readings = await page.evaluate(() => {
    const { gamepad } = window.devices;
    const pedals = { connected: true, index: 0, mapping: '', axes: [-1, -1], buttons: [{ pressed: true }] };
    const pad = { connected: true, index: 1, mapping: 'standard', axes: [1, 0], buttons: [] };
    return [[pedals], [pedals, pad]].map((pads) => {
      navigator.getGamepads = () => pads as unknown as Gamepad[];
      gamepad.poll();
      return [gamepad.connected, gamepad.leftStick.x, gamepad.leftStick.y, gamepad.isDown('south')];
    });
  });
  assert.deepEqual(readings, [
    [false, 0, 0, false],
    [true, 1, 0, false],
  ]);
});

test('two thumbs work two joysticks on a phone', async (t) => {
  const page = await open(t, PHONE);
  const fingers = await fingersOn(page);
  await fingers.press([80, 400], [270, 400]);
  await fingers.drag([80, 200], [300, 400]);
  assert.deepEqual(await thumbs(page), [0, -1, 0.5, 0]);
  assert.equal(await page.locator('.retick-joystick').count(), 2);
  await fingers.lift([80, 200]);
  assert.deepEqual(await thumbs(page), [0, 0, 0.5, 0]);
  await fingers.cancel();
  assert.deepEqual(await thumbs(page), [0, 0, 0, 0]);
  assert.equal(await page.locator('.retick-joystick').count(), 0);
});

test('a joystick leaves buttons alone, and is released on blur', async (t) => {
  const page = await open(t, PHONE);
  const fingers = await fingersOn(page);
  await fingers.press([20, 120]);
  assert.equal(await page.evaluate(() => window.devices.leftThumb.active), false);
  await fingers.cancel();
  await fingers.press([80, 400]);
  await fingers.drag([140, 400]);
  assert.deepEqual(await thumbs(page), [1, 0, 0, 0]);
  await blur(page);
  await fingers.drag([150, 400]);
  assert.deepEqual(await thumbs(page), [0, 0, 0, 0]);
});

test('a touch button works beside a stick, stays down off its edge, and is released on blur', async (t) => {
  const page = await open(t, PHONE);
  const fingers = await fingersOn(page);
  const read = (): Promise<boolean[]> =>
    page.evaluate(() => [window.devices.button.isDown(), window.devices.button.takePress()]);
  await fingers.press([80, 400], [20, 120]);
  assert.deepEqual(await read(), [true, true]);
  await fingers.drag([140, 400], [20, 200]);
  assert.deepEqual(await thumbs(page), [1, 0, 0, 0]);
  await fingers.lift([140, 400]);
  assert.deepEqual(await read(), [true, false]);
  await fingers.lift();
  assert.deepEqual(await read(), [false, false]);

  await page.touchscreen.tap(20, 120);
  assert.deepEqual(await read(), [false, true]);
  await fingers.press([20, 120]);
  await blur(page);
  assert.deepEqual(await read(), [false, false]);
});
