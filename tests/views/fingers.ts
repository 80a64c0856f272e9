import type { Page } from 'playwright-core';

export const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };

type Finger = readonly [x: number, y: number];

/** Real multi-touch, which Playwright's own API lacks. A finger is known by its place in the list. */
export async function fingersOn(
  page: Page,
): Promise<Record<'press' | 'drag' | 'lift' | 'cancel', (...fingers: Finger[]) => Promise<void>>> {
  const session = await page.context().newCDPSession(page);
  const send =
    (type: 'touchStart' | 'touchMove' | 'touchEnd' | 'touchCancel') =>
    async (...fingers: Finger[]): Promise<void> => {
      await session.send('Input.dispatchTouchEvent', {
        type,
        touchPoints: fingers.map(([x, y], id) => ({ x, y, id })),
      });
      // Moves reach the page with its next frame.
      await page.evaluate(() => new Promise(requestAnimationFrame));
    };
  return {
    press: send('touchStart'),
    drag: send('touchMove'),
    lift: send('touchEnd'),
    cancel: send('touchCancel'),
  };
}
