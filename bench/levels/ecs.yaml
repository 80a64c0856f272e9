grids:
  Terrain: { $width: 512, $height: 512, cost: uint8 }
