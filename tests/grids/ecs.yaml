enums:
  Soil: [Sand, Clay, Rock]
grids:
  Land:
    $width: 37
    $height: 23
    $replicate: true
    tile: { type: uint16, replicate: { encoding: deltaCompressed } }
    cost: { type: float32, default: 1.5 }
    mine: { type: bool, replicate: false }
    soil: { type: Soil, default: Clay }
    flow: vec2
