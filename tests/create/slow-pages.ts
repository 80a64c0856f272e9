import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { rootDir } from '../../scripts/lib/project.js';
import { launchChromium } from '../support/chromium.js';

export const browser = await launchChromium();

export const screenshot = (page: Page, name: string): Promise<Buffer> =>
  page.screenshot({ path: join(rootDir, 'build/screenshots', `starter-${name}.png`) });

/** Drawing is done in software, and sixty frames a second would starve the server. With `isHidden` it gets none. */
export async function newPage(
  width: number,
  height: number,
  { hasTouch = false, draws = true } = {},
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
