components:
  Body: { x: float32, y: float32, heading: float64 }
  Life: { $tracked: true, ticksLeft: { type: uint16, default: 40 } }
  Tether: { anchor: entity, cargo: owned }
singletons:
  Score: { distance: float32 }
inputs:
  Steer: { $held: true, turn: { type: float32, min: -1, max: 1 } }
  Spawn:
filters:
  Ships: { include: [Body, Life] }
