import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { collectErrors, launchChromium } from '../support/chromium.js';
import { screenshot } from '../support/screenshot.js';
import { inSight } from '../support/sight.js';
import { servePage } from '../support/site.js';

test("the panel lists a table's rows by the page, and shows the fields of the one that is clicked", async (t) => {
  const site = await servePage(join(import.meta.dirname, 'inspector-page.ts'));
  const browser = await launchChromium();
  t.after(() => Promise.all([browser.close(), site.close()]));
  const page = await browser.newPage({ viewport: { width: 700, height: 1000 } });
  const errors = collectErrors(page);
  await page.goto(site.url);
  await page.waitForFunction(() => document.title === 'ready');
  await page.keyboard.press('F3');
  const panel = page.getByRole('complementary');
  await panel.getByRole('combobox').selectOption({ label: 'Orders (60 of 70 rows)' });
  await panel.getByRole('button', { name: 'Next page' }).click();
  await panel.getByRole('cell', { name: /^id 151, cost 12.75/ }).click();
  await inSight(panel.getByText('Orders, row 51'));
  await inSight(panel.getByRole('row', { name: 'bribe 7', exact: true }));
  await screenshot(page, 'table');
  assert.deepEqual(errors, []);
});
