components:
  Crate: { mass: { type: uint8, replicate: true } }

tables:
  Orders:
    $reserve: 70
    $replicate: true
    id: uint16
    cost: { type: float32, default: 1.5, replicate: { encoding: deltaCompressed } }
    route: { type: int8, maxLength: 3 }
    target: entity
    cargo: owned
    bribe: { type: uint32, default: 7, replicate: false }
  Deck: { $reserve: 100000, card: uint32, odds: 'float64[2]' }

inputs:
  Order: { kind: uint8, at: uint8 }
