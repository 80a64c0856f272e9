import { fitPicture, type ObjectArt, type TextArt } from '../../simulation/maps/art.js';
import { Flip, type LayerBase, type MapObject, type MapShape } from '../../simulation/maps/model.js';
import { flippedShape } from '../../simulation/maps/shapes.js';
import { FLIPS_SHIFT } from './cells.js';
import { DrawnObject } from './drawn-object.js';
import type { Entry } from './entry.js';
import type { MapFiles } from './files.js';
import { outlineOfBox, placed } from './geometry.js';
import { MAX_MAGNITUDE, MAX_TILE_NUMBER } from './limits.js';
import { classOf, type PropertyReader } from './properties.js';
import { shapesOf, type TileFinder, type Tilesets } from './tilesets.js';

const MAX_FONT_SIZE = 1024;

/** An object about its own origin. */
type Unplaced = Pick<MapObject, 'tile' | 'flips' | 'shapes'> & { readonly shape: MapShape };

export function opacityOf(entry: Entry): number {
  const opacity = entry.measure('opacity', 1);
  return opacity >= 0 && opacity <= 1 ? opacity : entry.refuse('Its "opacity" must be from 0 to 1.');
}

export class ObjectReader {
  constructor(
    private readonly files: MapFiles,
    private readonly properties: PropertyReader,
    private readonly tilesets: Tilesets,
    private readonly findTile: TileFinder,
  ) {}

  read(entry: Entry, layer: LayerBase): { objects: MapObject[]; art: ObjectArt[] } {
    const { objects: listed } = entry.fields;
    this.files.spend('objects', Array.isArray(listed) ? listed.length : 0, entry);
    const drawn = entry.list('objects', 'object').map((object) => new DrawnObject(object, this.files));
    const art = drawn.flatMap((object, index) => artOf(object, index) ?? []);
    for (const { text } of art)
      this.files.spend(
        'characters in text objects',
        (text?.text.length ?? 0) + (text?.fontFamily.length ?? 0),
        entry,
      );
    if (entry.choice('draworder', ['topdown', 'index']) === 'topdown')
      art.sort((a, b) => drawn[a.index].entry.measure('y') - drawn[b.index].entry.measure('y'));
    return { objects: drawn.map((object) => this.place(object, layer)), art };
  }

  private place(drawn: DrawnObject, layer: LayerBase): MapObject {
    const { entry, degrees } = drawn;
    const [x, y] = [layer.x + entry.measure('x'), layer.y + entry.measure('y')];
    const { shape, tile, flips, shapes } =
      drawn.kind === 'tile' ? this.tileObject(drawn) : this.plainObject(drawn);
    return {
      id: entry.integer('id', 0, MAX_MAGNITUDE, 0),
      ...placed(shape, x, y, degrees),
      visible: layer.visible && isShown(drawn),
      tile,
      flips,
      shapes: shapes.map((each) => placed(each, x, y, degrees)),
    };
  }

  private plainObject(drawn: DrawnObject): Unplaced {
    const described = this.properties.described('object', drawn.entries, drawn.class);
    const shape = { kind: drawn.kind, name: drawn.name, ...described, ...drawn.outline() };
    return { shape, tile: 0, flips: 0, shapes: [] };
  }

  private tileObject(drawn: DrawnObject): Unplaced {
    const { entry, shapedBy, template, size } = drawn;
    const gid = shapedBy.integer('gid', 0, 2 ** 32 - 1);
    const flips = gid >>> FLIPS_SHIFT;
    if (flips & Flip.Diagonal) entry.refuse('A tile object cannot be flipped diagonally. Turn it instead.');
    // A template counts tiles in its own way.
    const reference = shapedBy === entry ? undefined : template?.child('tileset');
    const find = shapedBy === entry ? this.findTile : this.tilesets.finderFor(reference ? [reference] : []);
    const found = find(gid & MAX_TILE_NUMBER, shapedBy);
    const { tileset, picture } = found;

    const [width, height] = [size.width || picture.width, size.height || picture.height];
    const [anchorX, anchorY] = tileset.anchor;
    const fit = fitPicture(tileset.art, picture, {
      x: -anchorX * width,
      y: -anchorY * height,
      width,
      height,
    });
    const shapes = shapesOf(found, fit, entry).map((shape) => flippedShape(shape, fit.box, flips));
    this.files.spend(
      'properties and coordinates',
      shapes.reduce((sum, { points }) => sum + 1 + points.length, 0),
      entry,
    );

    const tile = tileset.tiles.get(found.id)?.entry;
    const className = drawn.class || (tile ? classOf(tile, 'tile') : '');
    const described = this.properties.described(
      'object',
      tile ? [tile, ...drawn.entries] : drawn.entries,
      className,
    );
    const shape = { kind: drawn.kind, name: drawn.name, ...described, ...outlineOfBox(fit.box) };
    return { shape, tile: found.number, flips, shapes };
  }
}

const isShown = (drawn: DrawnObject): boolean => drawn.giving('visible').flag('visible', true);

function artOf(drawn: DrawnObject, index: number): ObjectArt | undefined {
  if (!isShown(drawn) || (drawn.kind !== 'tile' && drawn.kind !== 'text')) return undefined;
  const text = drawn.shapedBy.child('text');
  return { index, opacity: opacityOf(drawn.giving('opacity')), text: text && textOf(text) };
}

function textOf(entry: Entry): TextArt {
  if (entry.flag('underline') || entry.flag('strikeout') || !entry.flag('kerning', true))
    entry.refuse('Text that is underlined, struck out or without kerning is not supported.');
  return {
    text: entry.text('text'),
    fontFamily: entry.text('fontfamily', 'sans-serif'),
    fontSize: entry.integer('pixelsize', 1, MAX_FONT_SIZE, 16),
    color: entry.color('color') ?? { rgb: 0, alpha: 1 },
    bold: entry.flag('bold'),
    italic: entry.flag('italic'),
    wrap: entry.flag('wrap'),
    align: entry.choice('halign', ['left', 'center', 'right', 'justify']),
    verticalAlign: entry.choice('valign', ['top', 'center', 'bottom']),
  };
}
