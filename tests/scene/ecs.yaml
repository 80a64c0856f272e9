components:
  Body:
    x: float32
    y: float32
    halfWidth: float32
    halfHeight: float32
    radius: float32
    layer: uint32
    mask: uint32
    inverseMass: float32
  Mixed:
    x: fix16
    y: float64
    radius: uint8
    layer: uint8
    mask: int16
    whole: int32
    pair: float32[2]
  Scout:
  Asleep:
filters:
  Bodies: { include: [Body] }
  MixedBodies: { include: [Mixed] }
  Scouts: { include: [Scout] }
  Sleepers: { include: [Body], exclude: [Scout] }
  Sleeping: { include: [Asleep] }
