import assert from 'node:assert/strict';
import { test } from 'node:test';
import type { Page } from 'playwright-core';
import type {} from '../../examples/swarm/main.js';
import { collectErrors, launchChromium } from '../support/chromium.js';
import { serveDemo } from '../support/demo.js';
import { inSight } from '../support/sight.js';

/** Stops the page from drawing by itself, which in software would starve the rest of the test. */
const MANUAL_FRAMES = `
  window.requestAnimationFrame = () => 0;
  let lastMs = performance.now();
  setInterval(() => {
    const elapsedMs = performance.now() - lastMs;
    lastMs += elapsedMs;
    window.swarm?.runner.update(elapsedMs);
  }, 30);`;

/** Draws a frame, and counts its pixels of each domain's tint and of the bright colours of awake bodies. */
function drawAndCount(page: Page): Promise<Record<'outer' | 'margin' | 'inner' | 'bodies', number>> {
  return page.evaluate(() => {
    const gl = document.querySelector('canvas')?.getContext('webgl2') as WebGL2RenderingContext;
    window.swarm.renderer.draw();
    const pixels = new Uint8Array(gl.canvas.width * gl.canvas.height * 4);
    gl.readPixels(0, 0, gl.canvas.width, gl.canvas.height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    const counts = { outer: 0, margin: 0, inner: 0, bodies: 0 };
    for (let i = 0; i < pixels.length; i += 4) {
      const colour = pixels.subarray(i, i + 3).join();
      if (colour === '14,16,26') counts.outer++;
      if (colour === '22,36,66') counts.margin++;
      if (colour === '20,66,72') counts.inner++;
      if (Math.max(pixels[i], pixels[i + 1], pixels[i + 2]) > 170) counts.bodies++;
    }
    return counts;
  });
}

test('two pages share the full swarm, and show its bodies and domains, also after losing a context', async (t) => {
  const demo = await serveDemo('swarm');
  const browser = await launchChromium();
  t.after(() => Promise.all([browser.close(), demo.close()]));
  for (const [earlier, query] of ['?room=both&instanced', '?room=both'].entries()) {
    const page = await browser.newPage({ viewport: { width: 900, height: 400 } });
    const errors = collectErrors(page);
    await page.addInitScript(MANUAL_FRAMES);
    await page.goto(demo.url + query);
    const shown = new RegExp(`[1-9],\\d{3} of 50,000 drones awake\\s+Players: ${earlier + 1} \\(connected`);
    await inSight(page.getByText(shown), page.locator('canvas'));
    if (earlier > 0) {
      await drawAndCount(page);
      await page.evaluate(async () => {
        const canvas = document.querySelector('canvas') as HTMLCanvasElement;
        const loser = canvas.getContext('webgl2')?.getExtension('WEBGL_lose_context') as WEBGL_lose_context;
        canvas.addEventListener('webglcontextlost', () => setTimeout(() => loser.restoreContext()));
        loser.loseContext();
        await new Promise((resolve) => canvas.addEventListener('webglcontextrestored', resolve));
      });
    }
    const counts = await drawAndCount(page);
    assert.ok(
      Object.values(counts).every((count) => count > 1000),
      JSON.stringify(counts),
    );
    assert.deepEqual(errors, []);
  }
});
