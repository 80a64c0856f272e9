components:
  Unit:
    x: float64
    y: float32
    velocityX: float32
    velocityY: fix16
    goalX: float32
    goalY: float32
    speed: float32
    kind: uint8
    status: uint8
    timer: uint8
singletons:
  Scout: { work: uint32, cost: float64, x: float64, y: float64, flow: float64, partial: uint32 }
grids:
  Terrain: { $width: 48, $height: 32, cost: { type: uint8, default: 2 } }
inputs:
  Order: { x: { type: float32, min: -4, max: 100 }, y: { type: float32, min: -4, max: 68 } }
  Build: { x: { type: uint8, max: 44 }, y: { type: uint8, max: 28 }, cost: { type: uint8, max: 5 } }
filters:
  Units: { include: [Unit] }
