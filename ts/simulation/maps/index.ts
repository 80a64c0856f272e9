export type { TileMapArt } from './art.js';
export { cellAt, findLayer, findObject, findObjects, findTile, type ObjectQuery } from './find.js';
export {
  Flip,
  type MapLayer,
  type MapObject,
  type MapProperties,
  type MapShape,
  type MapTile,
  type MapTileset,
  type MapValue,
  type ObjectLayer,
  type TileLayer,
  type TileMap,
} from './model.js';
export { tileShapes } from './shapes.js';
