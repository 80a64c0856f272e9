playerResources:
  Walker: { x: float32 }
inputs:
  Move: { $held: true, x: float32, y: float32 }
