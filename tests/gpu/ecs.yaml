components:
  Sprite:
    frame: { type: uint32, gpu: true }
    seed: { type: uint32, gpu: once }
    name: uint8[6]
  Instance:
    $gpuLayout: packed
    model: { type: 'float32[3]', gpu: once }
    hidden: uint8
    time: { type: float64, gpu: true }
    colour: { type: 'uint8[4]', gpu: true }
  Selected:
