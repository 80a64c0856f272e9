# Pickers walk along a row of trees and shake them for fruit, while rain falls on those without an umbrella.
components:
  Spot: { positionX: float32, prevPositionX: float32 }
  Picker: { playerSlot: uint8, pace: float32 }
playerResources:
  Basket: { fruit: uint32, owner: 'uint8[16]' }
inputs:
  PlayerJoined: { slot: uint8, playerId: 'uint8[16]' }
  PlayerLeft: { slot: uint8, reason: uint8 }
  Walk: { pace: float32 }
  Shake: { tree: uint32 }
  Umbrella: { $held: true, open: uint8 }
  ReportHash: { hash: uint32, atTick: uint32 }
signals:
  Soaked: { slot: uint8 }
filters:
  PickerFilter: { include: [Picker, Spot] }
