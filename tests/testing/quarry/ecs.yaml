components:
  Rock: { x: uint32, y: uint32, z: uint32, mass: uint16 }
playerResources:
  Miner: { digTicks: uint32, blasts: uint32, aim: float32 }
inputs:
  Dig: { $held: true, down: bool }
  Aim:
    $held: true
    x: { type: float32, min: -1, max: 1 }
    y: { type: float32, min: -1, max: 1 }
  Walk:
    $held: true
    x: { type: float32, min: -1, max: 1 }
    y: { type: float32, min: -1, max: 1 }
  Blast: { count: uint32 }
