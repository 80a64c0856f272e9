// The types of an imported Tiled map. List "retick/map-files" in the "types" of tsconfig.json.

declare module '*.tmx' {
  const map: import('retick/maps').TileMap;
  export default map;
  export const art: import('retick/maps').TileMapArt;
}

declare module '*.tmj' {
  const map: import('retick/maps').TileMap;
  export default map;
  export const art: import('retick/maps').TileMapArt;
}
