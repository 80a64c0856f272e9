simulationType: physics3d
inputs:
  Kick: { target: uint8, power: int8 }
singletons:
  Score: { sum: float64 }
