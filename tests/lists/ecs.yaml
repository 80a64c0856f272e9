enums:
  Job: [Idle, Mine, Build]
structs:
  Step: { at: vec2, job: Job, target: entity }
components:
  Unit:
    $tracked: true
    $replicate: true
    ids: { type: list<int16>, reserve: 24 }
    path: list<Step>
    stock: map<Step>
    few: { type: int16, maxLength: 6 }
    plan: { type: Step, maxLength: 6 }
    secrets: { type: list<uint32>, replicate: false }
  Holder:
    parts: list<owned>
    friends: { type: entity, maxLength: 3 }
  Mark:
    $replicate: true
singletons:
  Match:
    log: { type: list<int16>, replicate: true }
    flags: map<bool>
    recent: { type: Step, maxLength: 2 }
playerResources:
  Player:
    hand: { type: list<int16>, replicate: { condition: ownerOnly } }
    slots: { type: uint8, maxLength: 4 }
grids:
  Fog: { $width: 40, $height: 40, seen: { type: uint8, replicate: true } }
inputs:
  Order: { id: uint8 }
filters:
  Units: { include: [Unit] }
