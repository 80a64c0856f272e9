grids:
  Terrain: { $width: 512, $height: 512, cost: uint8 }
components:
  Unit:
    x: float32
    y: float32
    velocityX: float32
    velocityY: float32
    goalX: float32
    goalY: float32
    status: uint8
    timer: uint8
inputs:
  Poke:
filters:
  Units: { include: [Unit] }
