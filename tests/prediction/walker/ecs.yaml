simulationType: physics2d
components:
  Ownership: { slot: { type: int16, default: -1, replicate: true } }
  Transform2d: { $replicate: true }
  RigidBody: { $replicate: true, shapes: { type: uint32, replicate: true } }
  Character: { $replicate: true }
singletons:
  PhysicsSettings: { $replicate: true }
playerResources:
  Player: { hero: { type: entity, replicate: { condition: ownerOnly } } }
tables:
  PhysicsShapes: { $reserve: 1024 }
  PhysicsJoints: { $reserve: 1 }
  PhysicsContacts: { $reserve: 256 }
  PhysicsRestingContacts: { $reserve: 256 }
  PhysicsEvents: { $reserve: 256 }
inputs:
  PlayerJoined: { slot: uint8 }
  PlayerLeft: { slot: uint8 }
  Run: { $held: true, x: { type: int8, min: -1, max: 1 } }
  Jump:
filters:
  Bodies: { include: [Transform2d] }
