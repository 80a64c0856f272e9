import { RetickError } from '../../../../bindings/errors.js';
import type { TileMapArt } from '../../../simulation/maps/art.js';

/** Gives all of a map's images, or frees those that came and throws `BadImage`. */
export async function loadImages({ images, drawing }: TileMapArt): Promise<ImageBitmap[]> {
  const results = await Promise.allSettled(images.map((url, i) => loadImage(url, drawing.colorKeys[i])));
  const loaded = results.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : []));
  for (const [i, result] of results.entries()) {
    if (result.status === 'fulfilled') continue;
    for (const bitmap of loaded) bitmap.close();
    throw new RetickError('BadImage', `Cannot load the map's image ${images[i]}.`, { cause: result.reason });
  }
  return loaded;
}

async function loadImage(url: string, colorKey: number): Promise<ImageBitmap> {
  const image = Object.assign(new Image(), { crossOrigin: 'anonymous', src: url });
  await image.decode();
  return createImageBitmap(colorKey < 0 ? image : withoutColor(image, colorKey));
}

function withoutColor(image: HTMLImageElement, rgb: number): ImageData {
  const { naturalWidth: width, naturalHeight: height } = image;
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  const context = canvas.getContext('2d') as CanvasRenderingContext2D;
  context.drawImage(image, 0, 0);
  const pixels = context.getImageData(0, 0, width, height);
  const { data } = pixels;
  for (let i = 0; i < data.length; i += 4)
    if (((data[i] << 16) | (data[i + 1] << 8) | data[i + 2]) === rgb) data[i + 3] = 0;
  return pixels;
}
