import { checkOptionKeys } from '../../../../bindings/check-options.js';
import { RetickError } from '../../../../bindings/errors.js';
import type { KeysOf } from '../../../../schema/known-keys.js';
import type { Frozen } from '../../../simulation/data/static-data.js';
import type { TileMapArt } from '../../../simulation/maps/art.js';
import { findLayer } from '../../../simulation/maps/find.js';
import type { Box, MapObject, TileMap } from '../../../simulation/maps/model.js';
import { loadImages } from './images.js';
import { gridsByLayer, type LayerGrids } from '../../../simulation/maps/layer-grids.js';
import { MapScene } from './map-scene.js';
import { Palette } from './palette.js';
import type { Pixi } from './pixi.js';

type OtherClasses =
  'ImageSource' | 'Mesh' | 'MeshGeometry' | 'Rectangle' | 'Sprite' | 'Text' | 'TilingSprite';

export interface TileMapViewOptions<Container, Texture> {
  /** As `import * as pixi from 'pixi.js'` gives it. */
  readonly pixi: Readonly<Record<OtherClasses, unknown>> & {
    readonly Container: new () => Container;
    readonly Texture: new () => Texture;
  };
  readonly map: Frozen<TileMap>;
  readonly art: TileMapArt;
  readonly parent: { addChild(view: NoInfer<Container>): unknown };
  /** By the layer's name or path, the grids to draw in place of its tiles. */
  readonly grids?: Readonly<Record<string, LayerGrids>>;
  /** Return false for a tile or a text that the game draws itself, such as one that has become an entity. */
  readonly showsObject?: (object: MapObject) => boolean;
  /** Blends pixels where an image is scaled. By default they stay sharp. */
  readonly smooth?: boolean;
}

const OPTION_KEYS: KeysOf<TileMapViewOptions<unknown, unknown>> = {
  pixi: true,
  map: true,
  art: true,
  parent: true,
  grids: true,
  showsObject: true,
  smooth: true,
};

/** Draws a map as Tiled does. */
export class TileMapView<Container, Texture> {
  /** Holds all of the map, in its pixels. */
  readonly container: Container;
  private isDisposed = false;

  private constructor(private readonly scene: MapScene) {
    this.container = scene.root as Container;
  }

  /** Loads the map's images, and adds it to `parent`. */
  static async create<Container, Texture>(
    options: TileMapViewOptions<Container, Texture>,
  ): Promise<TileMapView<Container, Texture>> {
    checkOptionKeys('TileMapView', options, OPTION_KEYS);
    const { map, art, showsObject = () => true, smooth = false } = options;
    checkBelongTogether(map, art);
    const grids = gridsByLayer(map, options.grids ?? {});
    const palette = new Palette(
      options.pixi as unknown as Pixi,
      map,
      art.drawing,
      await loadImages(art),
      smooth,
    );
    const view = new TileMapView<Container, Texture>(new MapScene(palette, grids, showsObject));
    options.parent.addChild(view.container);
    return view;
  }

  /** The container of a layer or a group, to hide it or to put entities in front of it. */
  layer(name: string): Container {
    const { map } = this.scene.palette;
    return this.scene.containers[map.layers.indexOf(findLayer(map, name))] as Container;
  }

  /** What a tile shows now, unflipped. It lasts as long as this view. */
  texture(tile: number): Texture {
    const { palette } = this.scene;
    return palette.texture(palette.brush(tile).shown) as Texture;
  }

  /** Call once per frame, after `runner.update` and after moving the camera. `screen` is Pixi's `app.screen`. */
  update(elapsedMs: number, screen: Box): void {
    if (this.isDisposed) return;
    this.scene.palette.advance(elapsedMs > 0 && elapsedMs < Infinity ? elapsedMs : 0);
    this.scene.update(screen);
  }

  /** Destroys its containers with all that they hold, and frees the images. */
  dispose(): void {
    if (!this.isDisposed) this.scene.dispose();
    this.isDisposed = true;
  }
}

/** A room may have another map than the page has imported. */
function checkBelongTogether(map: Frozen<TileMap>, { drawing }: TileMapArt): void {
  const fits =
    map.tilesets.length === drawing.tilesets.length &&
    map.layers.length === drawing.layers.length &&
    map.layers.every((layer, i) =>
      (drawing.layers[i].objects ?? []).every(
        ({ index }) => layer.kind === 'objects' && index < layer.objects.length,
      ),
    );
  if (!fits) throw new RetickError('ArtMismatch', "The art is another map's. Import both from one file.");
}
