import type { Container, Sprite } from 'pixi.js';
import type { Frozen } from '../../../simulation/data/static-data.js';
import type { LayerArt } from '../../../simulation/maps/art.js';
import type { Box, MapLayer, MapObject } from '../../../simulation/maps/model.js';
import { destroyView } from '../display-object.js';
import { ImageLayerView } from './image-layer-view.js';
import type { LayerGrids } from '../../../simulation/maps/layer-grids.js';
import type { LayerView } from './layer-view.js';
import { ObjectLayerView } from './object-layer-view.js';
import type { Palette } from './palette.js';
import { TileLayerView } from './tile-layer-view.js';

/** A container for each layer of a map, nested as its groups are, and kept in step with the camera. */
export class MapScene {
  readonly root: Container;
  /** In the order of the map's layers. */
  readonly containers: Container[] = [];
  private readonly views: (LayerView | undefined)[] = [];
  private readonly background: Sprite | undefined;

  constructor(
    readonly palette: Palette,
    private readonly grids: ReadonlyMap<Frozen<MapLayer>, LayerGrids>,
    private readonly showsObject: (object: MapObject) => boolean,
  ) {
    const { pixi, map, drawing } = palette;
    this.root = new pixi.Container();
    const color = drawing.background;
    this.background =
      color &&
      this.root.addChild(
        new pixi.Sprite({ texture: pixi.Texture.WHITE, tint: color.rgb, alpha: color.alpha }),
      );
    map.layers.forEach((layer, index) => {
      const art = drawing.layers[index];
      const container = new pixi.Container({
        label: layer.name,
        visible: art.visible,
        tint: art.tint.rgb,
        alpha: art.tint.alpha,
      });
      // In Tiled a group does not hand its mode down.
      if (layer.kind !== 'group') container.blendMode = art.blendMode;
      this.containers.push((layer.group < 0 ? this.root : this.containers[layer.group]).addChild(container));
      this.views.push(this.viewOf(layer, art, container));
    });
  }

  update(screen: Box): void {
    const { map, drawing } = this.palette;
    const area = this.areaOf(screen);
    this.background?.position.set(area.x, area.y);
    this.background?.setSize(area.width, area.height);
    // The editor adds the origin, though its manual has it subtracted.
    const centreX = area.x + area.width / 2 + drawing.parallaxOriginX;
    const centreY = area.y + area.height / 2 + drawing.parallaxOriginY;
    this.containers.forEach((container, index) => {
      if (map.layers[index].kind === 'group' || !container.visible) return;
      const { parallaxX, parallaxY } = drawing.layers[index];
      container.position.set((1 - parallaxX) * centreX, (1 - parallaxY) * centreY);
      this.views[index]?.update({ ...area, x: area.x - container.x, y: area.y - container.y });
    });
  }

  dispose(): void {
    for (const view of this.views) view?.dispose?.();
    destroyView(this.root);
    this.palette.dispose();
  }

  /** What the screen shows of the map, whatever moves, turns or scales it. */
  private areaOf({ x, y, width, height }: Box): Box {
    const corners = [x, x + width].flatMap((u) =>
      [y, y + height].map((v) => this.root.toLocal({ x: u, y: v })),
    );
    const [xs, ys] = [corners.map((corner) => corner.x), corners.map((corner) => corner.y)];
    const [left, top] = [Math.min(...xs), Math.min(...ys)];
    return { x: left, y: top, width: Math.max(...xs) - left, height: Math.max(...ys) - top };
  }

  private viewOf(layer: Frozen<MapLayer>, art: LayerArt, container: Container): LayerView | undefined {
    if (layer.kind === 'tiles')
      return new TileLayerView(this.palette, layer, this.grids.get(layer), container);
    if (layer.kind !== 'objects')
      return art.backdrop && new ImageLayerView(this.palette, layer, art.backdrop, container);
    const pairs = (art.objects ?? []).map((each) => [layer.objects[each.index], each] as const);
    return new ObjectLayerView(
      this.palette,
      pairs.filter(([object]) => this.showsObject(object)),
      container,
    );
  }
}
