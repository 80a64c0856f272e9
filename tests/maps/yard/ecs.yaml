components:
  Hero: { x: float32, y: float32, health: uint8 }
grids:
  Ground: { $width: 64, $height: 64, tile: uint32, flips: uint8 }
