import { quote } from '../../../schema/problems.js';
import { fitPicture, pictureOf, spaceInCell } from '../../simulation/maps/art.js';
import type { CellSize, Fit, Picture, Sheet, TilesetArt } from '../../simulation/maps/art.js';
import type { MapShape, MapTile, MapTileset } from '../../simulation/maps/model.js';
import { DrawnObject } from './drawn-object.js';
import type { Entry } from './entry.js';
import type { MapFiles } from './files.js';
import { fitted, placed } from './geometry.js';
import { MAX_IMAGE_SIDE, MAX_MAGNITUDE, MAX_TILE_NUMBER } from './limits.js';
import type { PropertyReader } from './properties.js';

const ALIGNMENTS = [
  ...['unspecified', 'topleft', 'top', 'topright', 'left', 'center', 'right'],
  ...['bottomleft', 'bottom', 'bottomright'],
];

export interface Tileset {
  readonly model: MapTileset;
  readonly art: TilesetArt;
  /** The point of a tile object's box that its position names, as fractions of its size. */
  readonly anchor: readonly [x: number, y: number];
  /** By id, with their shapes as they were drawn on the picture. */
  readonly tiles: ReadonlyMap<number, { readonly entry: Entry; readonly shapes: readonly MapShape[] }>;
}

export interface FoundTile {
  readonly number: number;
  readonly tileset: Tileset;
  readonly id: number;
  readonly picture: Picture;
}

/** Finds a tile by the id that one file gives it, flips aside. */
export type TileFinder = (gid: number, usedBy: Entry) => FoundTile;

/** The tile's collision shapes, where its picture is drawn. */
export function shapesOf(
  { tileset, id, picture }: Omit<FoundTile, 'number'>,
  fit: Fit,
  usedBy: Entry,
): MapShape[] {
  return (tileset.tiles.get(id)?.shapes ?? []).map(
    (shape) =>
      fitted(shape, picture, fit) ??
      usedBy.refuse(
        `Stretching the tile skews its turned ${shape.kind}. Keep its proportions, or draw a polygon.`,
      ),
  );
}

/** Numbers the tiles of a map's tilesets, and of any other that a template brings, from 1 and with no gaps. */
export class Tilesets {
  readonly tiles: Record<number, MapTile> = {};
  private readonly byEntry = new Map<Entry, Tileset>();
  private nextNumber = 1;

  constructor(
    private readonly files: MapFiles,
    private readonly properties: PropertyReader,
    private readonly cell: CellSize,
  ) {}

  get all(): Tileset[] {
    return [...this.byEntry.values()];
  }

  finderFor(references: readonly Entry[]): TileFinder {
    const ranges = references
      .map((entry) => ({
        firstGid: entry.integer('firstgid', 1, MAX_TILE_NUMBER),
        tileset: this.open(entry),
      }))
      .sort((a, b) => a.firstGid - b.firstGid);
    return (gid: number, usedBy: Entry) => {
      const range = ranges.findLast(({ firstGid }) => firstGid <= gid);
      if (!range) usedBy.refuse(`No tileset has its tile ${gid}.`);
      const { tileset, firstGid } = range;
      const id = gid - firstGid;
      const picture = pictureOf(tileset.art, id);
      if (!picture)
        usedBy.refuse(`It uses tile ${id} of ${quote(tileset.model.name)}, which has no such tile.`);
      return { number: tileset.model.first + id, tileset, id, picture };
    };
  }

  private open(reference: Entry): Tileset {
    const entry = reference.has('source') ? this.files.linked(reference, 'source', 'tileset') : reference;
    const tileset = this.byEntry.get(entry) ?? this.read(entry);
    this.byEntry.set(entry, tileset);
    return tileset;
  }

  private read(entry: Entry): Tileset {
    this.files.spend('tilesets', 1, entry);
    const tiles = new Map(
      entry.list('tiles', 'tile').map((tile) => [idOf(tile), { entry: tile, shapes: this.shapesOn(tile) }]),
    );
    const art = this.artOf(
      entry,
      [...tiles.values()].map((tile) => tile.entry),
    );
    let count = art.sheet ? art.sheet.columns * art.sheet.rows : 0;
    for (const id of tiles.keys()) count = Math.max(count, id + 1);
    const first = this.nextNumber;
    this.nextNumber += count;
    if (this.nextNumber > MAX_TILE_NUMBER)
      entry.refuse(`The map is past the limit of ${MAX_TILE_NUMBER} tiles.`);

    const model = {
      name: entry.text('name'),
      ...this.properties.described('tileset', [entry]),
      first,
      count,
    };
    const tileset = { model, art, anchor: anchorOf(entry), tiles };
    for (const [id, tile] of tiles) this.describe(tileset, id, tile.entry);
    return tileset;
  }

  private describe(tileset: Tileset, id: number, entry: Entry): void {
    const picture = pictureOf(tileset.art, id);
    // Tiled remembers the tiles of an image that has shrunk. A map that uses one is refused.
    if (!picture) return;
    const fit = fitPicture(tileset.art, picture, spaceInCell(tileset.art, picture, this.cell));
    const described = this.properties.described('tile', [entry]);
    const shapes = shapesOf({ tileset, id, picture }, fit, entry);
    if (described.class || shapes.length > 0 || Object.keys(described.properties).length > 0)
      this.tiles[tileset.model.first + id] = { ...described, ...fit.box, shapes };
  }

  private shapesOn(tile: Entry): MapShape[] {
    const layer = tile.child('objectgroup');
    if (!layer) return [];
    return layer.list('objects', 'shape').map((entry: Entry) => {
      const drawn = new DrawnObject(entry, this.files);
      const { kind, name } = drawn;
      if (kind === 'tile' || kind === 'text') entry.refuse(`A ${kind} object cannot be a collision shape.`);
      const described = this.properties.described('object', [layer, ...drawn.entries], drawn.class);
      const shape = { kind, name, ...described, ...drawn.outline() };
      return placed(shape, entry.measure('x'), entry.measure('y'), drawn.degrees);
    });
  }

  private artOf(entry: Entry, tiles: readonly Entry[]): TilesetArt {
    const offset = entry.child('tileoffset');
    const pictures: Record<number, Picture | undefined> = {};
    const animations: Record<number, { id: number; durationMs: number }[]> = {};
    const art = {
      sheet: this.sheetOf(entry),
      pictures,
      animations,
      offsetX: offset?.measure('x') ?? 0,
      offsetY: offset?.measure('y') ?? 0,
      fillsCell: entry.choice('tilerendersize', ['tile', 'grid']) === 'grid',
      keepsAspect: entry.choice('fillmode', ['stretch', 'preserve-aspect-fit']) !== 'stretch',
    };
    if (!art.sheet) for (const tile of tiles) pictures[idOf(tile)] = this.pictureOn(tile);
    for (const tile of tiles) {
      const frames = tile.list('animation', 'frame').map((frame) => {
        const id = frame.integer('tileid', 0, MAX_TILE_NUMBER);
        if (!pictureOf(art, id)) frame.refuse(`The tileset has no tile ${id}.`);
        return { id, durationMs: frame.integer('duration', 0, MAX_MAGNITUDE) };
      });
      if (frames.length > 0) animations[idOf(tile)] = frames;
    }
    return art;
  }

  private sheetOf(entry: Entry): Sheet | undefined {
    const whole = this.files.picture(entry);
    if (!whole) return undefined;
    const [tileWidth, tileHeight] = ['tilewidth', 'tileheight'].map((key) =>
      entry.integer(key, 1, MAX_IMAGE_SIDE),
    );
    const [margin, spacing] = ['margin', 'spacing'].map((key) => entry.integer(key, 0, MAX_IMAGE_SIDE, 0));
    const countIn = (length: number, tileLength: number): number =>
      Math.max(0, Math.floor((length - margin + spacing) / (tileLength + spacing)));
    const [columns, rows] = [countIn(whole.width, tileWidth), countIn(whole.height, tileHeight)];
    const savedColumns = entry.number('columns', 0) || countIn(entry.number('imagewidth', 0), tileWidth);
    if (savedColumns > 0 && savedColumns !== columns) {
      entry.refuse(
        `Its image had ${savedColumns} columns and now has ${columns}, which moves every tile. ` +
          'Open the map in Tiled, let it adjust the tiles, and save the map and the tileset.',
      );
    }
    return { image: whole.image, columns, rows, tileWidth, tileHeight, margin, spacing };
  }

  private pictureOn(tile: Entry): Picture | undefined {
    const whole = this.files.picture(tile);
    if (!whole) return undefined;
    const [x, y] = [tile.integer('x', 0, whole.width - 1, 0), tile.integer('y', 0, whole.height - 1, 0)];
    const width = tile.integer('width', 1, whole.width - x, whole.width - x);
    return {
      image: whole.image,
      x,
      y,
      width,
      height: tile.integer('height', 1, whole.height - y, whole.height - y),
    };
  }
}

const idOf = (tile: Entry): number => tile.integer('id', 0, MAX_TILE_NUMBER);

function anchorOf(tileset: Entry): [x: number, y: number] {
  const alignment = tileset.choice('objectalignment', ALIGNMENTS).replace('unspecified', 'bottomleft');
  const along = (start: string, end: string): number => {
    if (alignment.includes(start)) return 0;
    return alignment.includes(end) ? 1 : 0.5;
  };
  return [along('left', 'right'), along('top', 'bottom')];
}
