components:
  Body:
    x: { type: float32, gpu: true }
    y: { type: float32, gpu: true }
    radius: { type: float32, gpu: once }
    halfWidth: float32
filters:
  Bodies: { include: [Body] }
