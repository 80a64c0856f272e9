# Every form of the language, once. The hash of this file is pinned, so add new forms elsewhere.
projectName: Café
simulationType: raw
x-point: &point { x: float32, y: float32 }
components:
  Place: *point
  Missile:
    $tracked: true
    <<: *point
    target: entity
    cargo: owned[2]
    fuel: { type: uint16, default: 90 }
    armed: { type: bool, default: true }
    drag: { type: fix16, default: -1.5 }
    path: { type: 'float32[3]', default: [0.1, 0, 2] }
  Frozen:
  Instance:
    $gpuLayout: packed
    model: { type: 'float32[16]', gpu: once }
    tint: { type: 'uint8[4]', gpu: true }
    scratch: { type: int8, gpu: false }
  Soldier:
    $replicate: { condition: skipOwner }
    facing: int16
    secret: { type: int32, replicate: false }
    health: { type: float64, replicate: { encoding: deltaCompressed, owner: server } }
    mesh: { type: 'uint32[2]', replicate: { encoding: gpuHandle, condition: always } }
    pose: { type: 'float32[4]', replicate: { encoding: opaque, maxBytes: 6 } }
    items: { type: uint16, maxLength: 8, replicate: { condition: initialOnly } }
    title: { type: string, maxLength: 12 }
    medal: { type: uint8, optional: true }
    onHit: { type: Explosion, replicate: { encoding: event, delivery: unreliable } }
singletons:
  GameState: { phase: uint8, leader: entity, seen: 'uint8[4]' }
playerResources:
  PlayerResource: { id: 'uint8[16]', score: { type: uint32, replicate: true }, avatar: owned }
inputs:
  PlayerJoined: { slot: uint8, playerId: 'uint8[16]' }
  RoundStart: { $from: server, round: uint8 }
  Jump:
  Chat: { text: { type: string, maxLength: 40 } }
  MoveInput:
    $held: true
    directionX: { type: float32, min: -1, max: 1 }
signals:
  Explosion: { x: float32, y: float32, source: entity }
filters:
  MovingFilter: { include: [Place, Missile], exclude: [Frozen] }
  IceFilter: { include: Frozen }
