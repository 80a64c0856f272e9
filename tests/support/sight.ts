// What a player can see. Playwright calls an element visible even when it is off the screen or under a curtain.
import assert from 'node:assert/strict';
import { setTimeout } from 'node:timers/promises';
import type { Locator } from 'playwright-core';

const PATIENCE_MS = 120_000;
const POLL_MS = 50;

/** Runs in the page. Says what keeps the middle of each element from the player's eyes, or '' if nothing does. */
export function obstaclesTo(elements: Element[]): string[] {
  return elements.map((element) => {
    if (!element.checkVisibility({ visibilityProperty: true, opacityProperty: true })) return 'it is hidden';
    // Hit testing passes over whatever ignores the pointer, which can be seen and can cover all the same.
    const solid = new CSSStyleSheet();
    solid.replaceSync('* { pointer-events: auto !important }');
    // The middle of a text of several lines may be past the end of one.
    const { x, y, width, height } = element.getClientRects()[0] ?? element.getBoundingClientRect();
    document.adoptedStyleSheets.push(solid);
    const layers = (element.getRootNode() as Document).elementsFromPoint(x + width / 2, y + height / 2);
    document.adoptedStyleSheets.pop();

    for (const layer of layers) {
      if (element.contains(layer)) return '';
      const { backgroundColor, backgroundImage } = getComputedStyle(layer);
      const hasPaint = backgroundColor !== 'rgba(0, 0, 0, 0)' || backgroundImage !== 'none';
      const isOpaque = hasPaint || layer.matches('canvas, iframe, img, video');
      if (isOpaque && layer.checkVisibility({ opacityProperty: true }))
        return `it is behind <${layer.localName} id="${layer.id}">`;
    }
    return 'it is off the screen';
  });
}

/** Waits until the player can see some match of each target: shown, on the screen, and with nothing over it. */
export async function inSight(...targets: readonly Locator[]): Promise<void> {
  for (const target of targets) {
    const deadlineMs = performance.now() + PATIENCE_MS;
    for (;;) {
      // A page that is loading anew cannot answer yet.
      const obstacles = await target.evaluateAll(obstaclesTo).catch((error: Error) => [error.message]);
      if (obstacles.includes('')) break;
      const mayYetShow = performance.now() < deadlineMs && !target.page().isClosed();
      assert.ok(mayYetShow, `The player cannot see ${String(target)}: ${obstacles[0] ?? 'it is not there'}`);
      await setTimeout(POLL_MS);
    }
  }
}
