import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { parseSchema } from '../../schema/parse.js';
import { launchChromium } from '../support/chromium.js';
import { servePage } from '../support/site.js';
import type { play } from './old-chrome-page.js';

/** Chrome before 115 does this for any module over 4 KB, as all of ours are. */
const REFUSE_SYNCHRONOUS = `for (const name of ['Module', 'Instance']) {
  WebAssembly[name] = new Proxy(WebAssembly[name], {
    construct() { throw new RangeError('WebAssembly.' + name + ' is disallowed on the main thread'); },
  });
}`;

test('a page works where WebAssembly cannot be instantiated synchronously', async (t) => {
  const browser = await launchChromium();
  t.after(() => browser.close());
  const site = await servePage(join(import.meta.dirname, 'old-chrome-page.ts'));
  t.after(() => site.close());
  const page = await browser.newPage();
  await page.addInitScript(REFUSE_SYNCHRONOUS);
  await page.goto(site.url);
  const { tick, memories } = await page.evaluate(
    async ({ url, schema }) => ((await import(url)) as { play: typeof play }).play(schema),
    { url: '/main.js', schema: parseSchema('components: { Place: { x: float32 } }') },
  );
  assert.equal(tick, 3);
  assert.ok(memories > 1 && memories < 10, `300 cells made at once took ${memories} memories`);
});
