import * as pixi from 'pixi.js';
import { TileMapView } from 'retick/pixi';

const app = new pixi.Application();
await app.init({ autoStart: false, backgroundAlpha: 0, preserveDrawingBuffer: true });
document.body.append(app.canvas);

function pixelsOf(source: HTMLCanvasElement | ImageBitmap): Uint8ClampedArray {
  const context = new OffscreenCanvas(source.width, source.height).getContext('2d')!;
  context.fillRect(0, 0, source.width, source.height);
  context.drawImage(source, 0, 0);
  return context.getImageData(0, 0, source.width, source.height).data;
}

let view: TileMapView<pixi.Container, pixi.Texture> | undefined;

const page = {
  async open(url: string, options = {}): Promise<void> {
    view?.dispose();
    const { default: map, art } = await import(url);
    view = await TileMapView.create({ pixi, map, art, parent: app.stage, ...options });
  },

  /** Shows this part of the map. */
  show(x: number, y: number, width: number, height: number, elapsedMs = 0, scale = 1): void {
    app.renderer.resize(width * scale, height * scale);
    app.stage.position.set(-x * scale, -y * scale);
    app.stage.scale.set(scale);
    view?.update(elapsedMs, app.screen);
    app.render();
  },

  /** The share of the pixels that differ plainly from an image's. */
  async compare(url: string, elapsedMs: number): Promise<number> {
    const expected = await createImageBitmap(await (await fetch(url)).blob());
    page.show(0, 0, expected.width, expected.height, elapsedMs);
    const [ours, theirs] = [pixelsOf(app.canvas), pixelsOf(expected)];
    let wrong = 0;
    for (let i = 0; i < ours.length; i += 4)
      if ([0, 1, 2].some((k) => Math.abs(ours[i + k] - theirs[i + k]) > 8)) wrong++;
    return wrong / (ours.length / 4);
  },

  pixels: (): number[] => [...pixelsOf(app.canvas)],
  quads: (layer: string): number =>
    view!
      .layer(layer)
      .children[0].children.reduce((sum, mesh) => sum + (mesh as pixi.Mesh).geometry.indices.length / 6, 0),
};

Object.assign(globalThis, { page });
