import { join } from 'node:path';
import type { Page } from 'playwright-core';

const folder = process.env.RETICK_SCREENSHOTS;

export const takesScreenshots = folder !== undefined;

/** For a person to look at, in the folder that RETICK_SCREENSHOTS names. Without it, none is taken. */
export async function screenshot(page: Page, name: string): Promise<void> {
  if (folder !== undefined) await page.screenshot({ path: join(folder, `${name}.png`) });
}
