components:
  Placement:
    positionX: float32
    positionY: float32
    positionZ: float32
    rotationX: float32
    rotationY: float32
    rotationZ: float32
    rotationW: float32
filters:
  Placed: { include: [Placement] }
