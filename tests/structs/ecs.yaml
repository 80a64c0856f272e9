enums:
  Team: [Red, Blue]
structs:
  Segment: { from: vec2, to: vec2 }
  Plank: { length: float32, team: Team }
singletons:
  Yard:
    at: vec2
    fence: Segment
    plank: Plank
    planks: { type: Plank, maxLength: 2 }
    posts: list<vec2>
    path: { type: vec2, maxLength: 2, replicate: { owner: shared } }
    open: { type: vec2, replicate: { owner: shared } }
inputs:
  Aim: { at: vec2, plank: Plank }
  FieldWrite: { entity: entity, field: uint16, element: uint16, value: float64 }
  Profile: { $properties: player, posts: { type: list<vec2>, maxLength: 2 } }
