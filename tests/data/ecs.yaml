singletons:
  Score: { total: float64 }
  Walls: { cells: 'uint8[8]', version: uint32 }

inputs:
  Step: { cell: uint8 }
