projectName: Skirmish

enums:
  MapName: [Plains, Marsh]

components:
  Unit:
    owner: uint8
    at: vec2
    orders: list<vec2>

grids:
  Terrain: { $width: 64, $height: 64, mud: bool }

singletons:
  Battle: { begun: bool, map: MapName }

playerResources:
  Commander:
    name: { type: text, maxLength: 24 }
    army: list<entity>
    ordersGiven: uint16
    largestOrder: uint16

inputs:
  Profile:
    $properties: player
    name: { type: text, maxLength: 24 }
  Settings:
    $properties: room
    map: MapName
  Order:
    units: { type: list<entity>, maxLength: 1000 }
    to: { type: vec2, min: 0, max: 63 }

filters:
  Units: { include: [Unit] }
