projectName: Arena

enums:
  Phase: [Playing, Results]
  # A stand-in is a bot that flies for a player who is away.
  Driver: [Player, StandIn, Bot]
  SeatChange: [Joined, Left, StoodIn, Returned]

components:
  # A contestant, human or bot. A pilot owns its ship, and the ship owns what it carries, so letting go of
  # one despawns everything below it.
  Pilot:
    seat: uint8
    ship: owned
    respawnTick: uint32
    moveX: float32
    moveY: float32
    aim: float32
    fire: bool
    dash: bool
  Score:
    $tracked: true
    points: uint16
  Cockpit:
    $tracked: true
    driver: Driver
  # What a bot remembers. Every pilot has one, since a bot may take over at any time.
  Plan:
    goalX: float32
    goalY: float32
    aimError: float32
    nextPlanTick: uint32

  Transform:
    x: float32
    y: float32
    angle: float32
    teleports: uint8
  Velocity: { x: float32, y: float32 }
  Shape:
    radius: float32
    halfWidth: float32
    halfHeight: float32
    layer: uint32
    inverseMass: float32

  Ship:
    seat: uint8
    power: owned
    crown: owned
    nextShotTick: uint32
    nextDashTick: uint32
    dashEndTick: uint32
    safeUntilTick: uint32
  Health:
    $tracked: true
    points: uint8
  Bullet: { seat: uint8, firedTick: uint32 }

  # A place where an item waits to be taken.
  Pad: { item: owned, refillTick: uint32 }
  Item: { kind: uint8, expiryTick: uint32 }
  Portal: { twin: entity }

singletons:
  Match:
    phase: Phase
    endTick: uint32
    winnerSeat: int8
    crownTick: uint32
    crown: entity
    crownPad: entity

playerResources:
  Player:
    pilot: entity
    name: { type: text, maxLength: 48 }

inputs:
  Profile:
    $properties: player
    name: { type: text, maxLength: 48 }
  Settings:
    $properties: room
    # With 0, the match has its usual length.
    seconds: { type: uint16, max: 600 }
    listed: bool
  PlayerJoined: { slot: uint8 }
  PlayerLeft: { slot: uint8 }
  Controls:
    $held: true
    moveX: { type: int8, min: -16, max: 16 }
    moveY: { type: int8, min: -16, max: 16 }
    aim: uint8
    fire: bool
  Dash:

signals:
  # No identity includes a position, so that a corrected one is no second spark.
  Fired: { seat: uint8 }
  Dashed: { seat: uint8 }
  Impact: { $identity: [seat, victimSeat], seat: uint8, victimSeat: int8, x: int16, y: int16 }
  Destroyed: { $identity: [seat], seat: uint8, killerSeat: uint8, x: int16, y: int16 }
  PickedUp: { $identity: [seat, kind], seat: uint8, kind: uint8, x: int16, y: int16 }
  Warped: { $identity: [seat], seat: uint8, x: int16, y: int16 }
  Seated: { seat: uint8, change: SeatChange }

filters:
  Pilots: { include: [Pilot] }
  Ships: { include: [Ship] }
  Bullets: { include: [Bullet] }
  Solids: { include: [Transform, Shape] }
  Pads: { include: [Pad] }
  Portals: { include: [Portal] }
