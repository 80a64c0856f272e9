simulationType: physics2d
inputs:
  Poke:
