projectName: Fog
components:
  Ownership: { slot: { type: int16, default: -1, replicate: true } }
  Position: { $replicate: true, x: float32, y: float32 }
  Wall: { $replicate: { condition: initialOnly }, halfWidth: uint8, halfHeight: uint8 }
  Explorer:
    light: { type: float32, replicate: true }
    # Rivals cannot tell who is loaded with gems.
    carried: { type: uint8, replicate: { condition: ownerOnly } }
    # A page predicts its own throws, so it needs to know when the next is allowed.
    readyTick: { type: uint32, replicate: { condition: ownerOnly } }
  Spark: { $replicate: true, dx: float32, dy: float32, lastTick: uint32 }
  Shade:
    hunting: { type: bool, replicate: true }
    # Where it is going stays on the server.
    goalX: float32
    goalY: float32
  Gem: { $replicate: true }
singletons:
  Match: { won: bool }
playerResources:
  Player:
    $replicate: true
    present: bool
    score: uint8
    explorer: { type: entity, replicate: { condition: ownerOnly } }
inputs:
  PlayerJoined: { slot: uint8, playerId: 'uint8[16]' }
  PlayerLeft: { slot: uint8, reason: uint8 }
  Walk:
    $held: true
    x: { type: float32, min: -1, max: 1 }
    y: { type: float32, min: -1, max: 1 }
    dim: bool
  Throw:
    angle: { type: float32, min: -4, max: 4 }
signals:
  # These name an entity, so only those who see it hear them.
  Picked: { gem: entity, x: int16, y: int16 }
  Caught: { shade: entity, x: int16, y: int16 }
  Banished: { shade: entity, x: int16, y: int16 }
  Fizzled: { $identity: [spark], spark: entity, x: int16, y: int16 }
  # These two are news for everyone.
  Banked: { $replicate: true, slot: uint8, gems: uint8 }
  Won: { $replicate: true, slot: uint8 }
filters:
  Walls: { include: [Position, Wall] }
  Things: { include: [Position], exclude: [Wall] }
  Explorers: { include: [Position, Explorer] }
  Shades: { include: [Position, Shade] }
  Sparks: { include: [Position, Spark] }
  Gems: { include: [Position, Gem] }
