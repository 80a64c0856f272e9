# yaml-language-server: $schema=../../../schema/ecs.schema.json
simulationType: physics2d

enums:
  Paint: [Earth, Steel, Wood, Rubber, Sun, Coral, Mint, Sky, Player]

components:
  Look: { paint: Paint, slot: uint8 }
  # What a reset takes away.
  Toy:

singletons:
  Yard: { resetTick: uint32 }

playerResources:
  Player:
    present: bool
    x: float32
    y: float32
    pressed: bool
    grip: uint32
    blastTick: uint32
    car: entity
    wheels: entity[2]
    axles: uint32[2]
    throttle: int8

inputs:
  PlayerJoined: { slot: uint8 }
  PlayerLeft: { slot: uint8 }
  Hand:
    $held: true
    x: { type: float32, min: -29, max: 29 }
    y: { type: float32, min: -8, max: 22 }
    pressed: bool
  Drive:
    $held: true
    throttle: { type: int8, min: -1, max: 1 }
  Drop:
  Blast:
  Reset:

signals:
  Blasted: { $identity: [slot], slot: uint8, x: float32, y: float32 }

filters:
  Bodies: { include: [Look, Transform2d, RigidBody] }
  Toys: { include: [Toy] }
