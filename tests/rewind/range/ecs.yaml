components:
  Target: { $replicate: true, x: float32, y: float32 }
singletons:
  Score: { $replicate: true, shots: uint32, hits: uint32 }
inputs:
  Strafe: { $held: true, direction: { type: int8, min: -1, max: 1 } }
  Shoot: { $seen: true, x: float32 }
filters:
  Targets: { include: [Target] }
rewinds:
  Past: { filter: Targets, fields: [Target] }
