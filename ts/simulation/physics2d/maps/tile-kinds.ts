// What each tile of a layer adds to its shapes, worked out once for each way that it is flipped.
import type { Point, ShapeOptions } from '../../../../bindings/physics2d/types.js';
import type { Frozen } from '../../data/static-data.js';
import type { MapShape, TileMap } from '../../maps/model.js';
import { tileShapes } from '../../maps/shapes.js';
import { Shape } from '../shape.js';
import { PARTS } from './outline.js';
import { clockwise, convexParts, cornersOf, isRound, pointsOf, roundShape } from './polygons.js';
import { asksToCollide, optionsOf, type Surface, surfaceOf } from './surface.js';

/** From the top left of a cell, in parts of a pixel. */
export interface TileEdge {
  readonly from: Point;
  readonly to: Point;
  readonly options: ShapeOptions;
  /** Edges are joined only to others of the same outline. */
  readonly outline: string;
  /** For a side of the square that fills the cell, the way to the cell beyond it. */
  readonly facing?: Point;
}

export interface TileKind {
  readonly edges: TileEdge[];
  /** What no chain can stand for, in pixels: sensors, circles and capsules. */
  readonly convex: Shape[];
  /** The outline in which it is one whole cell of solid ground, if it is. */
  fills?: string;
}

export class TileKinds {
  private readonly kinds = new Map<number, TileKind>();
  private readonly options = new Map<string, ShapeOptions>();
  private readonly cell: Point[];

  constructor(
    private readonly map: Frozen<TileMap>,
    private readonly ofLayer: Surface,
  ) {
    const { tileWidth: x, tileHeight: y } = map;
    this.cell = [
      { x: 0, y: 0 },
      { x, y: 0 },
      { x, y },
      { x: 0, y },
    ];
  }

  get(tile: number, flips: number): TileKind {
    const key = tile * 8 + (flips & 7);
    let kind = this.kinds.get(key);
    if (!kind) this.kinds.set(key, (kind = this.read(tile, flips & 7)));
    return kind;
  }

  private read(tile: number, flips: number): TileKind {
    const kind: TileKind = { edges: [], convex: [] };
    const owner = `Tile ${tile}`;
    const surface = surfaceOf(this.ofLayer, this.map.tiles[tile]?.properties ?? {}, owner);
    if (tile === 0 || this.ofLayer.solid === false) return kind;
    const shapes = tileShapes(this.map, tile, flips).filter((shape) => shape.kind !== 'point');
    if (shapes.length === 0 && asksToCollide(surface)) this.addPolygon(kind, this.cell, surface, owner);
    for (const shape of shapes) {
      const own = surfaceOf(surface, shape.properties, `A shape of tile ${tile}`);
      if (own.solid !== false) this.addShape(kind, shape, own, owner);
    }
    return kind;
  }

  private addShape(kind: TileKind, shape: MapShape, surface: Surface, owner: string): void {
    if (isRound(shape)) return void kind.convex.push(roundShape(shape, optionsOf(surface)));
    if (shape.kind !== 'polyline') return this.addPolygon(kind, cornersOf(shape), surface, owner);
    const line = pointsOf(shape).map((point) => this.snapped(point));
    // The lines of neighbours join only if they run the same way.
    const [first, last] = [line[0], line[line.length - 1]];
    if ((first.x - last.x || first.y - last.y) > 0) line.reverse();
    const outline = `${surface.oneWay ? 'tops' : 'lines'} ${surface.layer} ${surface.mask}`;
    for (let i = 1; i < line.length; i++) kind.edges.push(this.edge(line[i - 1], line[i], surface, outline));
  }

  private addPolygon(kind: TileKind, corners: readonly Point[], surface: Surface, owner: string): void {
    const ring = clockwise(corners.map((point) => this.snapped(point)));
    if (surface.sensor) {
      const options = this.shared(surface);
      for (const part of convexParts(ring, owner)) kind.convex.push(Shape.polygon(part, options));
      return;
    }
    const outline = `${surface.oneWay ? 'tops' : 'ground'} ${surface.layer} ${surface.mask}`;
    const isCorner = (point: Point): boolean => this.cell.some(({ x, y }) => x === point.x && y === point.y);
    const fills = !kind.fills && !surface.oneWay && ring.length === 4 && ring.every(isCorner);
    if (fills) kind.fills = outline;
    ring.forEach((from, i) => {
      const to = ring[(i + 1) % ring.length];
      const facing = fills ? { x: Math.sign(to.y - from.y), y: Math.sign(from.x - to.x) } : undefined;
      if (!surface.oneWay || to.x > from.x)
        kind.edges.push({ ...this.edge(from, to, surface, outline), facing });
    });
  }

  private edge(from: Point, to: Point, surface: Surface, outline: string): TileEdge {
    const inParts = ({ x, y }: Point): Point => ({ x: x * PARTS, y: y * PARTS });
    return { from: inParts(from), to: inParts(to), options: this.shared(surface), outline };
  }

  private shared(surface: Surface): ShapeOptions {
    const options = optionsOf(surface);
    const key = JSON.stringify(options);
    if (!this.options.has(key)) this.options.set(key, options);
    return this.options.get(key) ?? options;
  }

  /** A shape that was drawn without snapping misses its cell's border a little, which would leave a crack. */
  private snapped({ x, y }: Point): Point {
    const snap = (value: number, size: number): number => {
      const border = Math.round(value / size) * size;
      const isNear = Math.abs(value - border) < Math.min(1, size / 16);
      return (isNear ? border : Math.round(value * PARTS) / PARTS) + 0;
    };
    return { x: snap(x, this.map.tileWidth), y: snap(y, this.map.tileHeight) };
  }
}
