grids:
  Field:
    $width: 70
    $height: 41
    cost: { type: uint8, default: 1 }
    height: uint16
components:
  Unit:
    x: float32
    y: float32
    velocityX: float32
    velocityY: float32
    goalX: float32
    goalY: float32
    speed: { type: float32, default: 6 }
    kind: uint8
    status: uint8
    timer: uint8
inputs:
  Gate: { cost: uint8 }
filters:
  Units: { include: [Unit] }
