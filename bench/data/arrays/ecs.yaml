# The schema of bench/rollback, and an array on each entity.
components:
  Transform2d: { positionX: float32, positionY: float32, previousX: float32, previousY: float32 }
  Velocity2d: { velocityX: float32, velocityY: float32 }
  Body: { mass: float32, radius: float32, friction: float32, bounce: float32, layer: uint32, health: int32 }
  Queue: { values: 'int32[8]', count: uint8 }

inputs:
  Poke:

signals:
  Poked: { slot: uint8 }

filters:
  Moving: { include: [Transform2d, Velocity2d] }
  Solid: { include: [Transform2d, Body] }
