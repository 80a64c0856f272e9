# The schema of bench/rollback, and a list on each entity.
components:
  Transform2d: { positionX: float32, positionY: float32, previousX: float32, previousY: float32 }
  Velocity2d: { velocityX: float32, velocityY: float32 }
  Body: { mass: float32, radius: float32, friction: float32, bounce: float32, layer: uint32, health: int32 }
  Queue: { values: list<int32> }

inputs:
  Poke:

signals:
  Poked: { slot: uint8 }

filters:
  Moving: { include: [Transform2d, Velocity2d] }
  Solid: { include: [Transform2d, Body] }
