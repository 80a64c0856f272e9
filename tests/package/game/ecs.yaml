components:
  Position: { x: float32, y: float32 }
filters:
  Walkers: { include: [Position] }
