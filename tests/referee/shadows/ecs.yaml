components:
  Unit:
    $replicate: true
    name: uint32
    x: int16
    friend: entity
    foes: list<entity>
    mood: { type: uint8, replicate: { encoding: opaque, maxBytes: 1 } }
    plan: { type: uint32, replicate: false }
  Marked: { $replicate: true }
  Spy: { plan: uint32 }
inputs:
  Mark: { units: { type: list<entity>, maxLength: 16 } }
signals:
  Fell: { unit: entity, name: uint32 }
filters:
  Units: { include: [Unit] }
