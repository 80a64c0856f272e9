import type { Page } from 'playwright-core';
import { launchChromium } from '../support/chromium.js';
import { FEWER_FRAMES, SKIP_DRAWING } from '../support/light-pages.js';
import { takesScreenshots } from '../support/screenshot.js';

export const browser = await launchChromium();

export async function newPage(
  width: number,
  height: number,
  { hasTouch = false, draws = takesScreenshots } = {},
): Promise<Page> {
  const page = await browser.newPage({ viewport: { width, height }, hasTouch });
  page.setDefaultTimeout(120_000);
  await page.addInitScript(FEWER_FRAMES);
  if (!draws) await page.addInitScript(SKIP_DRAWING);
  return page;
}
