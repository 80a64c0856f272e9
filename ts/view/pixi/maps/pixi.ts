import type * as PixiModule from 'pixi.js';

/** What draws a map. The game hands it in, so that `retick/pixi` still loads where there is no Pixi. */
export type Pixi = Pick<
  typeof PixiModule,
  | 'Container'
  | 'ImageSource'
  | 'Mesh'
  | 'MeshGeometry'
  | 'Rectangle'
  | 'Sprite'
  | 'Text'
  | 'Texture'
  | 'TilingSprite'
>;
