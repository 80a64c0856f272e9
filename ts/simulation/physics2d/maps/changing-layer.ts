import { RetickError } from '../../../../bindings/errors.js';
import { StateHandles } from '../../../../bindings/world/state-handles.js';
import type { LayerGrids } from '../../maps/layer-grids.js';
import type { World } from '../../world/world.js';
import type { Shape } from '../shape.js';
import { type Bodies, bodyLoads } from './bodies.js';

/** These hold more shapes than a world does by default. */
const MAX_BODIES = 64;
/** A rollback comes back to the last few versions of the tiles. */
const KEPT_VERSIONS = 8;

interface Version {
  readonly tiles: number;
  readonly flips: number | undefined;
  readonly loads: readonly Shape[][];
  /** What each body's `shapes` became. */
  readonly ids: number[];
}

/** Keeps a layer's bodies equal to its grids. It compares the state with itself, so no rollback or load misleads it. */
export class ChangingLayer {
  private readonly handles: StateHandles;
  private readonly versions: Version[] = [];

  constructor(
    world: World,
    private readonly bodies: Bodies,
    private readonly grids: LayerGrids,
    private readonly trace: () => Shape[],
    private readonly createBody: () => number,
  ) {
    this.handles = new StateHandles(world.core, world.store, MAX_BODIES);
    this.handles.push(createBody());
  }

  get entities(): number[] {
    return Array.from({ length: this.handles.length }, (_, i) => this.handles.get(i));
  }

  follow(): void {
    const { handles, bodies } = this;
    // The game has removed the layer.
    if (handles.length === 0 || handles.get(0) < 0) return;
    const { loads, ids } = this.version();
    while (handles.length < loads.length) handles.push(this.createBody());
    for (let i = 0; i < handles.length; i++) {
      const entity = handles.get(i);
      if (entity < 0 || bodies.shapesId(entity) === ids[i]) continue;
      bodies.setShapes(entity, loads[i] ?? []);
      ids[i] = bodies.shapesId(entity);
    }
  }

  private version(): Version {
    const { versions } = this;
    const tiles = this.grids.tiles.digest;
    const flips = this.grids.flips?.digest;
    for (const version of versions) if (version.tiles === tiles && version.flips === flips) return version;
    const loads = bodyLoads(this.trace());
    if (loads.length > MAX_BODIES)
      throw new RetickError('PhysicsFull', 'A layer whose tiles change has over 65,536 shapes.');
    if (versions.unshift({ tiles, flips, loads, ids: [] }) > KEPT_VERSIONS) versions.pop();
    return versions[0];
  }
}
