import type { Container, Sprite, Text } from 'pixi.js';
import { fitPicture, type ObjectArt, type TextArt } from '../../../simulation/maps/art.js';
import { Flip, type MapObject } from '../../../simulation/maps/model.js';
import type { LayerView } from './layer-view.js';
import type { Brush, Palette } from './palette.js';

const ANCHORS = { left: 0, justify: 0, top: 0, center: 0.5, right: 1, bottom: 1 };

interface TileSprite {
  readonly sprite: Sprite;
  readonly object: MapObject;
  readonly brush: Brush;
}

/** The tiles and the texts of an object layer. Its other objects have no look. */
export class ObjectLayerView implements LayerView {
  private readonly animated: TileSprite[] = [];

  constructor(
    private readonly palette: Palette,
    shown: readonly (readonly [MapObject, ObjectArt])[],
    parent: Container,
  ) {
    for (const [object, { opacity, text }] of shown) {
      const view = parent.addChild(text ? this.textOf(object, text) : this.spriteOf(object));
      view.position.set(object.x, object.y);
      view.rotation = object.rotation;
      view.alpha = opacity * (text?.color.alpha ?? 1);
      view.label = object.name;
    }
  }

  update(): void {
    for (const each of this.animated)
      if (each.sprite.texture !== this.palette.texture(each.brush.shown)) this.paint(each);
  }

  private spriteOf(object: MapObject): Sprite {
    const sprite = new this.palette.pixi.Sprite({ anchor: 0.5 });
    const tileSprite = { sprite, object, brush: this.palette.brush(object.tile) };
    if (tileSprite.brush.frames.length > 0) this.animated.push(tileSprite);
    this.paint(tileSprite);
    return sprite;
  }

  private paint({ sprite, object, brush: { tileset, shown } }: TileSprite): void {
    const { drawn } = fitPicture(tileset, shown, object);
    sprite.texture = this.palette.texture(shown);
    sprite.scale.set(
      ((object.flips & Flip.Horizontal ? -1 : 1) * drawn.width) / shown.width,
      ((object.flips & Flip.Vertical ? -1 : 1) * drawn.height) / shown.height,
    );
  }

  private textOf({ width, height }: MapObject, art: TextArt): Text {
    const anchor = { x: ANCHORS[art.align], y: ANCHORS[art.verticalAlign] };
    return new this.palette.pixi.Text({
      text: art.text,
      anchor,
      pivot: { x: (0.5 - anchor.x) * width, y: (0.5 - anchor.y) * height },
      style: {
        fontFamily: [art.fontFamily, 'sans-serif'],
        fontSize: art.fontSize,
        fontWeight: art.bold ? 'bold' : 'normal',
        fontStyle: art.italic ? 'italic' : 'normal',
        fill: art.color.rgb,
        align: art.align,
        wordWrap: art.wrap,
        wordWrapWidth: width,
      },
    });
  }
}
