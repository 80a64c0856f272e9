import type { Page } from 'playwright-core';
import { launchChromium } from '../support/chromium.js';
import { takesScreenshots } from '../support/screenshot.js';

export const browser = await launchChromium();

/** Drawing is done in software, and sixty frames a second would starve the server. With `isHidden` a page gets none. */
export async function newPage(
  width: number,
  height: number,
  { hasTouch = false, draws = takesScreenshots } = {},
): Promise<Page> {
  const page = await browser.newPage({ viewport: { width, height }, hasTouch });
  page.setDefaultTimeout(120_000);
  await page.addInitScript(`
    window.requestAnimationFrame = (run) => setTimeout(() => window.isHidden || run(performance.now()), 50);
    window.cancelAnimationFrame = clearTimeout;`);
  if (!draws)
    await page.addInitScript(
      'Object.assign(WebGL2RenderingContext.prototype, { clear() {}, drawArrays() {}, drawElements() {} })',
    );
  return page;
}
