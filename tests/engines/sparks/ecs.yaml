# sparks.c describes the same records, in the same order.
components:
  Body: { x: float32, y: float32, heading: float64, speed: float32, ticksLeft: uint16 }
  Gauge: { narrow: float32, wide: float64, fixed: fix16 }
playerResources:
  Pilot: { aim: float64 }
inputs:
  Steer: { $held: true, turn: { type: float32, min: -1, max: 1 } }
  Fire: { power: float32 }
filters:
  Sparks: { include: [Body, Gauge] }
