grids:
  Field:
    $width: 70
    $height: 41
    cost: { type: uint8, default: 1 }
    height: uint16
