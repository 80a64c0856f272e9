simulationType: physics2d
components:
  Marked:
singletons:
  Notes: { digest: uint32, events: uint32, hits: uint32 }
filters:
  Bodies: { include: [Transform2d, PhysicsRefs] }
