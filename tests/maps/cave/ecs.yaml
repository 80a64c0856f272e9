simulationType: physics2d
components:
  Spawn: { team: uint8 }
  Lava:
singletons:
  PhysicsSettings:
    unitsPerMeter: { default: 16 }
    gravityY: { default: 20 }
grids:
  Ground: { $width: 40, $height: 40, tile: uint8, flips: uint8 }
inputs:
  Dig:
    column: { type: uint8, min: 1, max: 6 }
    row: { type: uint8, min: 2, max: 3 }
    tile: { type: uint8, max: 2 }
