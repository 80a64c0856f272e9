import type { Container, Mesh } from 'pixi.js';
import type { Frozen } from '../../../simulation/data/static-data.js';
import type { Picture } from '../../../simulation/maps/art.js';
import type { Box, TileLayer } from '../../../simulation/maps/model.js';
import type { LayerGrids } from '../../../simulation/maps/layer-grids.js';
import type { LayerView } from './layer-view.js';
import type { Brush, Palette, Quad } from './palette.js';

/** The cells that are drawn start and end at multiples of this, so a camera that moves seldom changes them. */
const WINDOW_STEP = 16;
const QUAD_INDICES = [0, 1, 2, 0, 2, 3];

/** Quads of one image that can be drawn together, with the column and the row of each. */
interface Run {
  readonly image: number;
  readonly quads: Quad[];
  readonly cells: number[];
}

/** Keeps meshes of only the cells near the screen, so its cost does not depend on the size of the map. */
export class TileLayerView implements LayerView {
  private readonly holder: Container;
  private readonly meshes: Mesh[] = [];
  /** The window and the grids' digests that the meshes were made from. */
  private drawnFrom: readonly number[] = [];
  private readonly animated = new Map<Brush, Picture>();

  constructor(
    private readonly palette: Palette,
    private readonly layer: Frozen<TileLayer>,
    private readonly grids: LayerGrids | undefined,
    parent: Container,
  ) {
    this.holder = parent.addChild(new palette.pixi.Container({ x: layer.x, y: layer.y }));
  }

  update(area: Box): void {
    const { map } = this.palette;
    const [left, right] = this.span(area.x - this.layer.x, area.width, map.tileWidth, map.columns);
    const [top, bottom] = this.span(area.y - this.layer.y, area.height, map.tileHeight, map.rows);
    const from = [left, right, top, bottom, this.grids?.tiles.digest ?? 0, this.grids?.flips?.digest ?? 0];
    if (from.every((value, i) => value === this.drawnFrom[i]) && !this.hasNewFrame()) return;
    const runs = this.runsIn({ x: left, y: top, width: right - left, height: bottom - top });
    runs.forEach((run, index) => this.draw(run, index));
    this.dropMeshesFrom(runs.length);
    this.drawnFrom = from;
  }

  dispose(): void {
    this.dropMeshesFrom(0);
  }

  private span(start: number, length: number, cellSize: number, cells: number): [number, number] {
    const { reach } = this.palette;
    const step = cellSize * WINDOW_STEP;
    const clamped = (steps: number): number => Math.min(Math.max(steps * WINDOW_STEP || 0, 0), cells);
    return [clamped(Math.floor((start - reach) / step)), clamped(Math.ceil((start + length + reach) / step))];
  }

  private hasNewFrame(): boolean {
    for (const [brush, drawn] of this.animated) if (brush.shown !== drawn) return true;
    return false;
  }

  /** Tiles that stay in their cells can be drawn in any order, so they join the last run of their image. */
  private runsIn({ x, y, width, height }: Box): Run[] {
    const { palette, layer, grids } = this;
    const { drawsLeftward, drawsUpward } = palette.drawing;
    const runs: Run[] = [];
    const open = new Map<number, Run>();
    this.animated.clear();
    for (let down = 0; down < height; down++) {
      const row = y + (drawsUpward ? height - 1 - down : down);
      for (let across = 0; across < width; across++) {
        const column = x + (drawsLeftward ? width - 1 - across : across);
        const cell = row * palette.map.columns + column;
        const tile = grids ? grids.tiles.get(column, row) : layer.tiles[cell];
        if (tile === 0) continue;
        // Without a grid of flips, the map's apply only to the tiles that the designer placed.
        const flips = grids?.flips?.get(column, row) ?? (tile === layer.tiles[cell] ? layer.flips[cell] : 0);
        const brush = palette.brush(tile);
        if (brush.frames.length > 0) this.animated.set(brush, brush.shown);
        const quad = palette.quad(brush, flips);
        let run = open.get(quad.image);
        if (!run || (quad.leavesCell && run !== runs.at(-1)))
          runs.push((run = { image: quad.image, quads: [], cells: [] }));
        if (quad.leavesCell && open.size > 0) open.clear();
        open.set(quad.image, run);
        run.quads.push(quad);
        run.cells.push(column, row);
      }
    }
    return runs;
  }

  private draw({ image, quads, cells }: Run, index: number): void {
    const { pixi, map, images } = this.palette;
    const positions = new Float32Array(8 * quads.length);
    const uvs = new Float32Array(8 * quads.length);
    const indices = new Uint32Array(6 * quads.length);
    quads.forEach((quad, i) => {
      const [x, y] = [cells[2 * i] * map.tileWidth, cells[2 * i + 1] * map.tileHeight];
      for (let k = 0; k < 8; k++) {
        positions[8 * i + k] = quad.positions[k] + (k % 2 ? y : x);
        uvs[8 * i + k] = quad.uvs[k];
      }
      for (let k = 0; k < 6; k++) indices[6 * i + k] = 4 * i + QUAD_INDICES[k];
    });
    const mesh = this.meshes.at(index);
    if (mesh) {
      mesh.texture = images[image];
      Object.assign(mesh.geometry, { positions, uvs, indices });
    } else {
      const geometry = new pixi.MeshGeometry({ positions, uvs, indices });
      this.meshes.push(this.holder.addChild(new pixi.Mesh({ geometry, texture: images[image] })));
    }
  }

  private dropMeshesFrom(index: number): void {
    for (const mesh of this.meshes.splice(index)) {
      // The game may have destroyed the stage first.
      const geometry = mesh.destroyed ? undefined : mesh.geometry;
      mesh.destroy();
      geometry?.destroy(true);
    }
  }
}
