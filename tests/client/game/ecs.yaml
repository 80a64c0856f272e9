components:
  Spark: { x: float32, speed: float32, life: uint8 }
singletons:
  Tally: { joins: uint32, leaves: uint32, lastLeaveTick: uint32, rounds: uint32, noise: uint32 }
playerResources:
  Walker: { x: float32, y: float32, heldX: float32, taps: uint32, lastTap: uint32, outOfOrder: uint32 }
inputs:
  PlayerJoined: { slot: uint8, playerId: 'uint8[16]' }
  PlayerLeft: { slot: uint8, reason: uint8 }
  RoundStart: { $from: server, round: uint8 }
  Move:
    $held: true
    x: { type: float32, min: -1, max: 1 }
    y: { type: float32, min: -1, max: 1 }
  Tap: { count: uint32, power: float32 }
signals:
  Tapped: { slot: uint8, x: float32 }
  Bumped: { slot: uint8 }
filters:
  Sparks: { include: [Spark] }
