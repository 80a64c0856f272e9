projectName: Race

components:
  Snail: { lane: uint8, distance: float32 }

inputs:
  Cheer: { lane: { type: uint8, max: 3 } }

signals:
  Finished: { lane: uint8 }

filters:
  Snails: { include: [Snail] }
