enums:
  Pace: [Walk, Run]

structs:
  Leg: { to: vec2, pace: Pace }

components:
  Numbers:
    int8A: int8
    int8B: int8
    int8C: int8
    int8D: int8
    int16A: int16
    int16B: int16
    int16C: int16
    int16D: int16
    int32A: int32
    int32B: int32
    int32C: int32
    int32D: int32
    uint8A: uint8
    uint8B: uint8
    uint8C: uint8
    uint8D: uint8
    uint16A: uint16
    uint16B: uint16
    uint16C: uint16
    uint16D: uint16
    uint32A: uint32
    uint32B: uint32
    uint32C: uint32
    uint32D: uint32
    float32A: float32
    float32B: float32
    float32C: float32
    float32D: float32
    float64A: float64
    float64B: float64
    float64C: float64
    float64D: float64
    fix16A: fix16
    fix16B: fix16
    fix16C: fix16
    fix16D: fix16
    boolA: bool
    boolB: bool
    boolC: bool
    boolD: bool
  Vectors: { position: 'float32[3]', velocity: 'float32[3]', flat: 'float32[2]' }
  Chosen:
  Mover: { x: float32, y: float32, speed: float32, slot: uint8 }
  Spark: { age: uint8, parent: entity }

singletons:
  Clock: { turns: uint32, angle: float64 }
  Plan: { first: Leg, legs: { type: Leg, maxLength: 3 } }
  Banner: { words: { type: text, maxLength: 16 } }

inputs:
  Steer: { $held: true, x: { type: float32, min: -1, max: 1 }, y: float32, boost: bool }
  Fire: { power: float32, spread: 'int16[2]', target: entity }
  Route: { first: Leg, legs: { type: Leg, maxLength: 3 } }
  Say: { words: { type: text, maxLength: 16 } }

signals:
  Fired: { x: float32, shooter: entity }

filters:
  Picked: { include: [Numbers, Chosen] }
  Movers: { include: [Mover] }
  Sparks: { include: [Spark] }
