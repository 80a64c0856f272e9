playerResources:
  Player: { $replicate: true, name: { type: text, maxLength: 12 }, team: uint8, events: uint8 }
singletons:
  Level: { $replicate: true, map: uint8, events: uint8, strays: uint8 }
inputs:
  PlayerJoined: { slot: uint8 }
  Profile:
    $properties: player
    name: { type: text, maxLength: 12 }
    team: { type: uint8, max: 3 }
    perks: { type: uint8, maxLength: 3 }
  Settings:
    $properties: room
    title: { type: text, maxLength: 16 }
    map: { type: uint8, min: 1, max: 5 }
