enums:
  Team: [Red, Green, Blue]
structs:
  Pose: { position: vec3, rotation: quat }
  Step:
    to: vec2
    team: { type: Team, default: Green }
    target: entity
    speed: { type: uint8, default: 4, max: 9 }
  Cell: { marks: 'int16[2]', links: 'entity[2]', lit: bool }
components:
  Body:
    $replicate: true
    pose: { type: Pose, default: { position: { y: 2 } } }
    team: { type: Team, default: Blue, replicate: { owner: shared } }
    path: { type: Step, maxLength: 3 }
    cells: Cell[2]
    aim: { type: vec2, optional: true }
singletons:
  Match: { $replicate: true, winner: Team, order: 'Team[2]', last: Step, orders: uint32 }
playerResources:
  Player: { $replicate: true, step: Step }
tables:
  Steps: { $reserve: 4, step: Step }
inputs:
  Order:
    from: Team
    path: { type: Step, maxLength: 2 }
    cells: Cell[2]
  Steer: { $held: true, direction: { type: vec2, min: -1, max: 1 } }
  Profile: { $properties: player, team: Team, home: vec2 }
  FieldWrite: { entity: entity, field: uint16, element: uint16, value: float64 }
signals:
  Ordered: { $identity: [team, path], team: Team, at: vec2, path: { type: Step, maxLength: 2 } }
