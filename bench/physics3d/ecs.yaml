simulationType: physics3d
inputs:
  Poke:
