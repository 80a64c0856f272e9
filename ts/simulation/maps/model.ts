// What the rules know of a map: plain data, in Tiled's pixels, with y down and angles in radians, clockwise.

type Single = boolean | number | string | MapProperties;

/** Lists may nest further than this says: `Frozen` cannot follow a list that holds itself. */
export type MapValue = Single | readonly (Single | readonly unknown[])[];

/** Custom properties, with those that a class, a tile or a template supplies. */
export interface MapProperties {
  readonly [name: string]: MapValue | undefined;
}

/** What a designer can attach to any part of a map. */
export interface Described {
  /** Empty if it has none. */
  readonly class: string;
  readonly properties: MapProperties;
}

export interface Box {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

/** The bits of `flips`. `Diagonal` swaps x and y, and is applied first. */
export const Flip = { Diagonal: 1, Vertical: 2, Horizontal: 4 } as const;

export interface MapShape extends Described {
  /** Only an object can be a `tile` or `text`. */
  readonly kind: 'point' | 'polygon' | 'polyline' | 'rectangle' | 'ellipse' | 'capsule' | 'tile' | 'text';
  readonly name: string;
  /** The centre of a shape that has a size, or else the point that it turns about. */
  readonly x: number;
  readonly y: number;
  /** Before the rotation. Zero for a point, a polygon or a polyline. */
  readonly width: number;
  readonly height: number;
  readonly rotation: number;
  /** The x and y of each vertex, or of each corner of its box, already moved and turned. */
  readonly points: readonly number[];
}

export interface MapObject extends MapShape {
  /** What a property of the type `object` holds. */
  readonly id: number;
  /** False if it is hidden, or its layer is. */
  readonly visible: boolean;
  /** The number of the tile that it shows, or 0. */
  readonly tile: number;
  readonly flips: number;
  /** That tile's collision shapes, where they lie on the map. */
  readonly shapes: readonly MapShape[];
}

/** Its box and its shapes are measured from the top left of a cell that holds it unflipped. */
export interface MapTile extends Described, Box {
  readonly shapes: readonly MapShape[];
}

export interface MapTileset extends Described {
  readonly name: string;
  /** A tile's number is this plus its id in Tiled. */
  readonly first: number;
  readonly count: number;
}

export interface LayerBase extends Described {
  readonly name: string;
  /** The names of its groups and its own, joined by slashes. */
  readonly path: string;
  /** The index of its group in `layers`, or -1. */
  readonly group: number;
  /** False if it is hidden, or a group that holds it is. */
  readonly visible: boolean;
  /** Its offset and those of its groups. For a tile layer, the top left of its first cell. */
  readonly x: number;
  readonly y: number;
}

export interface TileLayer extends LayerBase {
  readonly kind: 'tiles';
  /** The number of the tile at `row * map.columns + column`, or 0. */
  readonly tiles: Uint32Array;
  readonly flips: Uint8Array;
}

export interface ObjectLayer extends LayerBase {
  readonly kind: 'objects';
  readonly objects: readonly MapObject[];
}

export type MapLayer =
  | TileLayer
  | ObjectLayer
  | (LayerBase & { readonly kind: 'image' })
  | (LayerBase & { readonly kind: 'group' });

/** The default export of a `.tmx` or `.tmj` file. */
export interface TileMap extends Described {
  /** The top left of the first cell: zero, unless the map is infinite. */
  readonly x: number;
  readonly y: number;
  /** The size of every tile layer. An infinite map is cut to the cells that hold tiles. */
  readonly columns: number;
  readonly rows: number;
  readonly tileWidth: number;
  readonly tileHeight: number;
  /** From back to front, with each group before what it holds. */
  readonly layers: readonly MapLayer[];
  readonly tilesets: readonly MapTileset[];
  /** By number, each tile that has a class, a property or a shape. */
  readonly tiles: { readonly [tile: number]: MapTile | undefined };
}
