# yaml-language-server: $schema=../../node_modules/retick/schema/ecs.schema.json
# All of the game's state and messages. Saving this file regenerates gen/core.ts.

components:
  Position: { x: float32, y: float32 }
  Puck: { slot: uint8, velocityX: float32, velocityY: float32, dashReadyTick: uint32 }
  Gem: { points: uint8 }

playerResources:
  Player: { puck: entity, score: uint32 }

inputs:
  PlayerJoined: { slot: uint8 }
  PlayerLeft: { slot: uint8 }
  GoldRush: { $from: server, gems: uint8 }
  Steer:
    $held: true
    x: { type: float32, min: -1, max: 1 }
    y: { type: float32, min: -1, max: 1 }
  Dash:

signals:
  GemTaken: { slot: uint8, x: int16, y: int16 }

filters:
  Pucks: { include: [Position, Puck] }
  Gems: { include: [Position, Gem] }
