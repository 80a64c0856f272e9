simulationType: physics2d
singletons:
  PhysicsSettings:
    gravityY: { default: 30 }
