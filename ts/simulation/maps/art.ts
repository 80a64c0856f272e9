// What only a view needs of a map. It is not hashed, and but for `images` it may change with any release.
import type { Box } from './model.js';

/** The export `art` of a `.tmx` or `.tmj` file. */
export interface TileMapArt {
  /** The URL of each image. */
  readonly images: readonly string[];
  /** @internal */
  readonly drawing: Drawing;
}

export interface Color {
  readonly rgb: number;
  readonly alpha: number;
}

/** A part of an image. */
export interface Picture extends Box {
  readonly image: number;
}

/** An image that is cut into equal tiles. */
export interface Sheet {
  readonly image: number;
  readonly columns: number;
  readonly rows: number;
  readonly tileWidth: number;
  readonly tileHeight: number;
  readonly margin: number;
  readonly spacing: number;
}

export interface TilesetArt {
  readonly sheet: Sheet | undefined;
  /** Those of a collection of images, by id. */
  readonly pictures: Readonly<Partial<Record<number, Picture>>>;
  readonly animations: Readonly<Partial<Record<number, readonly { id: number; durationMs: number }[]>>>;
  readonly offsetX: number;
  readonly offsetY: number;
  readonly fillsCell: boolean;
  readonly keepsAspect: boolean;
}

export interface TextArt {
  readonly text: string;
  readonly fontFamily: string;
  readonly fontSize: number;
  readonly color: Color;
  readonly bold: boolean;
  readonly italic: boolean;
  readonly wrap: boolean;
  readonly align: 'left' | 'center' | 'right' | 'justify';
  readonly verticalAlign: 'top' | 'center' | 'bottom';
}

export interface ObjectArt {
  /** In its layer's `objects`. */
  readonly index: number;
  readonly opacity: number;
  readonly text: TextArt | undefined;
}

export interface LayerArt {
  /** Its own, to which its groups add theirs. The tint's alpha holds the opacity. */
  readonly visible: boolean;
  readonly tint: Color;
  readonly blendMode: 'normal' | 'add' | 'multiply' | 'screen';
  /** With those of its groups. */
  readonly parallaxX: number;
  readonly parallaxY: number;
  readonly backdrop?: { readonly picture: Picture; readonly repeatX: boolean; readonly repeatY: boolean };
  /** The tiles and texts that are not hidden, from back to front. */
  readonly objects?: readonly ObjectArt[];
}

export interface Drawing {
  readonly drawsLeftward: boolean;
  readonly drawsUpward: boolean;
  readonly background: Color | undefined;
  readonly parallaxOriginX: number;
  readonly parallaxOriginY: number;
  /** For each image, the colour that stands for transparency, or -1. */
  readonly colorKeys: readonly number[];
  /** In the order of the map's. */
  readonly tilesets: readonly TilesetArt[];
  readonly layers: readonly LayerArt[];
}

export function pictureOf({ sheet, pictures }: TilesetArt, id: number): Picture | undefined {
  if (!sheet) return pictures[id];
  const { image, columns, rows, tileWidth: width, tileHeight: height, margin, spacing } = sheet;
  if (id >= columns * rows) return undefined;
  const [column, row] = [id % columns, Math.floor(id / columns)];
  return {
    image,
    x: margin + column * (width + spacing),
    y: margin + row * (height + spacing),
    width,
    height,
  };
}

/** A picture in the space that it is given. The tileset's offset has moved both. */
export interface Fit {
  /** What flips. */
  readonly box: Box;
  readonly drawn: Box;
}

export function fitPicture(tileset: TilesetArt, picture: Picture, space: Box): Fit {
  let [scaleX, scaleY] = [space.width / picture.width, space.height / picture.height];
  if (tileset.keepsAspect) scaleX = scaleY = Math.min(scaleX, scaleY);
  const box = { ...space, x: space.x + tileset.offsetX * scaleX, y: space.y + tileset.offsetY * scaleY };
  if (!tileset.keepsAspect) return { box, drawn: box };
  const [width, height] = [picture.width * scaleX, picture.height * scaleY];
  const [x, y] = [box.x + (box.width - width) / 2, box.y + (box.height - height) / 2];
  return { box, drawn: { x, y, width, height } };
}

export interface CellSize {
  readonly tileWidth: number;
  readonly tileHeight: number;
}

/** From the cell's top left. A tile of another size than the cell stands on its bottom left. */
export function spaceInCell(tileset: TilesetArt, picture: Picture, cell: CellSize): Box {
  const { width, height } = tileset.fillsCell ? { width: cell.tileWidth, height: cell.tileHeight } : picture;
  return { x: 0, y: cell.tileHeight - height, width, height };
}
