components:
  Ownership: { slot: { type: int16, default: -1, replicate: true } }
  Position: { $replicate: true, x: float32, y: float32 }
  Velocity: { x: float32, y: float32 }
playerResources:
  Player: { hero: { type: entity, replicate: { condition: ownerOnly } } }
inputs:
  PlayerJoined: { slot: uint8 }
  Walk: { $held: true, x: { type: int8, min: -1, max: 1 }, y: { type: int8, min: -1, max: 1 } }
filters:
  Things: { include: [Position] }
  Drifters: { include: [Position, Velocity] }
