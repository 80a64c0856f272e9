import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { launchChromium } from '../support/chromium.js';
import { servePage } from '../support/site.js';

test('every options object of the view entries refuses a misspelt key', async (t) => {
  const site = await servePage(fileURLToPath(new URL('pages/option-keys.ts', import.meta.url)));
  const browser = await launchChromium();
  t.after(() => Promise.all([browser.close(), site.close()]));
  const page = await browser.newPage();
  await page.goto(site.url);
  const { misspelt, spread, stray } = (await (
    await page.waitForFunction(() => window.outcomes)
  ).jsonValue())!;

  for (const { name, typo, meant, outcome } of misspelt) {
    await t.test(name, () =>
      assert.match(outcome, new RegExp(`^UnknownOption: .* has no "${typo}"\\. Did you mean "${meant}"\\?$`)),
    );
  }
  await t.test("a component's other columns pass only when it is spread whole", () => {
    assert.equal(spread, 'accepted');
    assert.match(stray, /pose has no "angle"/);
  });
});
