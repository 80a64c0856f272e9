# yaml-language-server: $schema=../../node_modules/retick/schema/ecs.schema.json
simulationType: physics2d

enums:
  EffectKind: [Jump, Land, Hit, Kick, KnockOut]

components:
  Fighter:
    slot: uint8
    facing: { type: int8, default: 1 }
    damage: uint16
    lastHitBy: { type: int8, default: -1 }
    footing: vec2
    canAirJump: bool
    punchTick: uint32
    aim: int8
    groundedUntil: uint32
    frozenUntil: uint32
    stunnedUntil: uint32
    safeUntil: uint32
  Prop:
    tile: uint16
    width: float32
    height: float32
    home: vec2
    # A lift goes this far and back, in this many seconds.
    travel: vec2
    seconds: float32
    kicker: uint8
    hurtsUntil: uint32

singletons:
  PhysicsSettings: { unitsPerMeter: { default: 32 }, gravityY: { default: 60 } }
  Match: { restartTick: uint32 }

playerResources:
  Player: { fighter: entity, score: uint8, respawnTick: uint32, jumpUntil: uint32, punchUntil: uint32 }

grids:
  Paths: { $width: 96, $height: 64, cost: uint8 }

inputs:
  Profile: { $properties: player, name: { type: text, maxLength: 16 } }
  Steer: { $held: true, x: &axis { type: int8, min: -1, max: 1 }, y: *axis, holdsJump: bool }
  Jump:
  Punch:

signals:
  Effect: { $identity: [kind, slot], kind: EffectKind, slot: uint8, x: int16, y: int16 }

filters:
  Fighters: { include: [Fighter] }
  Props: { include: [Prop] }
