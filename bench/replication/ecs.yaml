components:
  Position: { $replicate: true, x: float32, y: float32 }
  Velocity: { $replicate: true, x: float32, y: float32 }
  Unit: { $replicate: true, health: float32, kind: uint16, team: uint8, target: entity }
