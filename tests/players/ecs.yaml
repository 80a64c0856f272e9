singletons:
  Match: { paused: bool, ticksPlayed: uint32, ticksSeen: uint32 }
playerResources:
  Player:
    x: float32
    shots: uint32
    power: uint32
    joins: uint32
    botTicks: uint32
    team: uint8
inputs:
  PlayerJoined: { slot: uint8 }
  PlayerLeft: { slot: uint8, reason: uint8 }
  Move: { $held: true, x: { type: float32, min: -1, max: 1 } }
  Shoot: { power: { type: uint8, max: 9 } }
  Pause: { paused: bool }
  Profile: { $properties: player, team: { type: uint8, max: 3 } }
