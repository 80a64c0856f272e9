// The types of an imported Tiled map or glTF level. List "retick/map-files" in the "types" of tsconfig.json.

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

declare module '*.glb' {
  const level: import('retick/physics3d').Level;
  export default level;
}

declare module '*.gltf' {
  const level: import('retick/physics3d').Level;
  export default level;
}
