# yaml-language-server: $schema=../../node_modules/retick/schema/ecs.schema.json
# All of the game's state and messages. Saving this file regenerates gen/core.ts.

# Adds Transform3d, RigidBody and Character.
simulationType: physics3d

singletons:
  PhysicsSettings:
    gravityY: { default: -22 }

components:
  Hero: { slot: uint8, jumpUntilTick: uint32, groundUntilTick: uint32, kickTick: uint32 }
  Ball: { lastHero: entity }
  Crate:
  Goal:
  Platform:
  Star: { points: uint8, backTick: uint32 }
  # Where a body goes back to when it falls off the island, and how often it has.
  Home: { x: float32, y: float32, z: float32, returns: uint8 }

playerResources:
  Player: { hero: entity, score: uint32 }

inputs:
  PlayerJoined: { slot: uint8 }
  PlayerLeft: { slot: uint8 }
  Run:
    $held: true
    x: { type: float32, min: -1, max: 1 }
    z: { type: float32, min: -1, max: 1 }
  Jump:
  Kick:

signals:
  Scored: { $identity: [slot, points], slot: uint8, points: uint8, x: float32, y: float32, z: float32 }

filters:
  Heroes: { include: [Hero] }
  Balls: { include: [Ball] }
  Crates: { include: [Crate] }
  Platforms: { include: [Platform] }
  Stars: { include: [Star] }
  Movables: { include: [Home] }
