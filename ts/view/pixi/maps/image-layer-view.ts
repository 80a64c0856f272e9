import type { Container, TilingSprite } from 'pixi.js';
import type { LayerArt } from '../../../simulation/maps/art.js';
import type { Box } from '../../../simulation/maps/model.js';
import type { LayerView } from './layer-view.js';
import type { Palette } from './palette.js';

/** Along an axis on which it repeats, an image covers the screen with whole copies of itself. */
export class ImageLayerView implements LayerView {
  private readonly sprite: TilingSprite;

  constructor(
    palette: Palette,
    private readonly origin: { readonly x: number; readonly y: number },
    private readonly backdrop: NonNullable<LayerArt['backdrop']>,
    parent: Container,
  ) {
    const { image, width, height } = backdrop.picture;
    const { x, y } = origin;
    this.sprite = parent.addChild(
      new palette.pixi.TilingSprite({ texture: palette.images[image], x, y, width, height }),
    );
  }

  update(area: Box): void {
    const { sprite, origin } = this;
    const { picture, repeatX, repeatY } = this.backdrop;
    if (repeatX) [sprite.x, sprite.width] = cover(area.x, area.width, origin.x, picture.width);
    if (repeatY) [sprite.y, sprite.height] = cover(area.y, area.height, origin.y, picture.height);
  }
}

function cover(
  start: number,
  length: number,
  origin: number,
  period: number,
): [start: number, length: number] {
  return [origin + Math.floor((start - origin) / period) * period, (Math.ceil(length / period) + 1) * period];
}
