components:
  Position: { x: float32, y: float32 }
  Velocity: { x: float32, y: float32 }
  Health:
    $tracked: true
    points: { type: int32, default: 100 }
    shield: float32
  Mixed:
    small: int8
    wide: float64
    flag: bool
    fixed: fix16
    path: { type: 'uint16[3]', default: [1, 2, 3] }
  Link: { target: entity, others: 'entity[2]' }
  Holder: { item: owned, pockets: 'owned[2]' }
  Frozen:
singletons:
  Match: { round: { type: uint8, default: 1 }, over: bool, leader: entity, prize: owned, seen: 'uint8[4]' }
playerResources:
  Player: { score: uint32, id: 'uint8[16]', avatar: entity }
inputs:
  PlayerJoined: { slot: uint8, playerId: 'uint8[16]' }
  Move: { $held: true, x: { type: float32, min: -1, max: 1 }, running: bool }
  Fire: { power: { type: uint8, min: 1, max: 100 }, angle: float32, target: entity }
  Push: { force: float32 }
signals:
  Hit: { victim: entity, damage: float32 }
filters:
  Moving: { include: [Position, Velocity], exclude: [Frozen] }
  Placed: { include: [Position] }
  Unplaced: { exclude: [Position] }
