import type { Texture } from 'pixi.js';
import { RetickError } from '../../../../bindings/errors.js';
import type { Frozen } from '../../../simulation/data/static-data.js';
import { fitPicture, pictureOf, spaceInCell } from '../../../simulation/maps/art.js';
import type { Drawing, Picture, TilesetArt } from '../../../simulation/maps/art.js';
import type { TileMap } from '../../../simulation/maps/model.js';
import { flippedPoint } from '../../../simulation/maps/shapes.js';
import type { Pixi } from './pixi.js';

/** Texels that a quad keeps from its picture's edge, so that no filter takes in the next tile of the sheet. */
const SHARP_INSET = 1 / 64;
const SMOOTH_INSET = 1 / 2;

/** How to draw a flipped tile in a cell. */
export interface Quad {
  readonly image: number;
  /** The x and y of four corners, from the cell's top left. */
  readonly positions: readonly number[];
  readonly uvs: readonly number[];
  readonly leavesCell: boolean;
}

export interface Brush {
  readonly tileset: TilesetArt;
  readonly picture: Picture;
  readonly frames: readonly { readonly picture: Picture; readonly durationMs: number }[];
  /** The picture that it shows now. */
  shown: Picture;
  /** Of that picture, by their flips. */
  quads: (Quad | undefined)[];
}

/** The pictures of a map's tiles, as their animations have them now. */
export class Palette {
  /** How far any tile may reach out of its cell, in pixels. */
  readonly reach: number;
  readonly images: readonly Texture[];
  private readonly brushes = new Map<number, Brush>();
  private readonly animated: Brush[] = [];
  private readonly textures = new Map<Picture, Texture>();
  private timeMs = 0;

  constructor(
    readonly pixi: Pixi,
    readonly map: Frozen<TileMap>,
    readonly drawing: Drawing,
    private readonly bitmaps: readonly ImageBitmap[],
    private readonly isSmooth: boolean,
  ) {
    const scaleMode = isSmooth ? 'linear' : 'nearest';
    this.images = bitmaps.map(
      (resource) => new pixi.Texture({ source: new pixi.ImageSource({ resource, scaleMode }) }),
    );
    this.reach = drawing.tilesets.reduce((most, tileset) => Math.max(most, reachOf(tileset, map)), 0);
  }

  advance(elapsedMs: number): void {
    this.timeMs += elapsedMs;
    for (const brush of this.animated) {
      const shown = frameAt(brush, this.timeMs);
      if (shown !== brush.shown) Object.assign(brush, { shown, quads: [] });
    }
  }

  brush(tile: number): Brush {
    return this.brushes.get(tile) ?? this.addBrush(tile);
  }

  quad(brush: Brush, flips: number): Quad {
    return (brush.quads[flips] ??= this.quadOf(brush, flips));
  }

  texture(picture: Picture): Texture {
    const { Rectangle, Texture } = this.pixi;
    const { image, x, y, width, height } = picture;
    const texture =
      this.textures.get(picture) ??
      new Texture({ source: this.images[image].source, frame: new Rectangle(x, y, width, height) });
    this.textures.set(picture, texture);
    return texture;
  }

  dispose(): void {
    for (const texture of this.textures.values()) texture.destroy();
    for (const image of this.images) image.destroy(true);
    for (const bitmap of this.bitmaps) bitmap.close();
  }

  private addBrush(tile: number): Brush {
    const index = this.map.tilesets.findLastIndex(({ first }) => first <= tile);
    const tileset = this.drawing.tilesets[index];
    const id = index < 0 || !Number.isInteger(tile) ? undefined : tile - this.map.tilesets[index].first;
    const picture = id === undefined ? undefined : pictureOf(tileset, id);
    if (id === undefined || !picture) throw new RetickError('NoSuchTile', `The map has no tile ${tile}.`);
    const frames = (tileset.animations[id] ?? []).map((frame) => ({
      picture: pictureOf(tileset, frame.id) as Picture,
      durationMs: frame.durationMs,
    }));
    const brush: Brush = { tileset, picture, frames, shown: picture, quads: [] };
    if (frames.length > 0) {
      brush.shown = frameAt(brush, this.timeMs);
      this.animated.push(brush);
    }
    this.brushes.set(tile, brush);
    return brush;
  }

  private quadOf({ tileset, picture, shown }: Brush, flips: number): Quad {
    const { box, drawn } = fitPicture(tileset, shown, spaceInCell(tileset, picture, this.map));
    const { width, height } = this.images[shown.image];
    const inset = this.isSmooth ? SMOOTH_INSET : SHARP_INSET;
    const positions = CORNERS.flatMap(([u, v]) =>
      flippedPoint(drawn.x + u * drawn.width, drawn.y + v * drawn.height, box, flips),
    );
    const uvs = CORNERS.flatMap(([u, v]) => [
      (shown.x + inset + u * (shown.width - 2 * inset)) / width,
      (shown.y + inset + v * (shown.height - 2 * inset)) / height,
    ]);
    const { tileWidth, tileHeight } = this.map;
    const leavesCell = positions.some((value, i) => value < 0 || value > (i % 2 ? tileHeight : tileWidth));
    return { image: shown.image, positions, uvs, leavesCell };
  }
}

const CORNERS = [
  [0, 0],
  [1, 0],
  [1, 1],
  [0, 1],
];

/** As in Tiled, a frame that takes no time ends the animation. */
function frameAt({ frames }: Brush, timeMs: number): Picture {
  let roundMs = 0;
  for (const { durationMs } of frames) roundMs += durationMs || Infinity;
  let leftMs = timeMs % roundMs;
  for (const { picture, durationMs } of frames) {
    leftMs -= durationMs || Infinity;
    if (leftMs < 0) return picture;
  }
  return frames[0].picture;
}

function reachOf(tileset: TilesetArt, map: Frozen<TileMap>): number {
  let reach = 0;
  for (const picture of tileset.sheet ? [pictureOf(tileset, 0)] : Object.values(tileset.pictures)) {
    if (!picture) continue;
    const space = spaceInCell(tileset, picture, map);
    const { box } = fitPicture(tileset, picture, space);
    const offset = Math.max(Math.abs(box.x - space.x), Math.abs(box.y - space.y));
    reach = Math.max(reach, offset + Math.max(box.width, box.height));
  }
  return reach;
}
