# The stored files in this folder belong to this schema, so it must not change.
projectName: Drift
components:
  Position: { x: float32, y: float32 }
  Velocity: { x: float32, y: float32 }
  Pilot: { slot: uint8 }
  Shot: { ticksLeft: uint8, from: entity }
singletons:
  Tally: { shots: uint32 }
playerResources:
  Score: { fired: uint32 }
inputs:
  PlayerJoined: { slot: uint8 }
  Steer:
    $held: true
    x: { type: float32, min: -1, max: 1 }
  Fire: { power: uint8 }
signals:
  Fired: { slot: uint8 }
filters:
  Movers: { include: [Position, Velocity] }
  Pilots: { include: [Pilot] }
  Shots: { include: [Shot] }
