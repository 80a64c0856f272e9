// Scripts for `addInitScript`. Chromium draws in software here, and a few pages at full pace would take every core.

/** Twenty frames a second, and none while `window.isHidden` is set. */
export const FEWER_FRAMES = `
  window.requestAnimationFrame = (run) => setTimeout(() => window.isHidden || run(performance.now()), 50);
  window.cancelAnimationFrame = clearTimeout;`;

/** For a test that does not look at the canvas. */
export const SKIP_DRAWING =
  'Object.assign(WebGL2RenderingContext.prototype, { clear() {}, drawArrays() {}, drawElements() {} });';
