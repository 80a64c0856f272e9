# A `tag` is 8 random bytes, so that finding them in what a client was sent is no accident.
components:
  Ownership: { slot: { type: int16, default: -1, replicate: { owner: server } } }
  Body:
    $replicate: true
    x: float32
    y: { type: float32, replicate: { encoding: deltaCompressed } }
    publicTag: uint32[2]
    ownerTag: { type: 'uint32[2]', replicate: { condition: ownerOnly } }
    othersTag: { type: 'uint32[2]', replicate: { condition: skipOwner } }
    serverTag: { type: 'uint32[2]', replicate: false }
    birthTag: { type: 'uint32[2]', replicate: { condition: initialOnly, encoding: gpuHandle } }
    rival: entity
    onWhisper: { type: Whisper, replicate: { encoding: event, condition: serverToClient } }
  Look:
    $replicate: true
    paint: { type: uint8, replicate: { owner: client } }
    trail: { type: uint8, maxLength: 4 }
    angle: { type: float32, replicate: { encoding: opaque, maxBytes: 1, owner: server } }
  Critter: { life: uint8 }
  Glowing: { $replicate: true }
singletons:
  Match: { beats: { type: uint32, replicate: true }, noise: uint32 }
playerResources:
  Player:
    scout: { type: entity, replicate: { condition: ownerOnly } }
    taps: { type: uint32, replicate: { owner: server } }
    lastTap: { type: uint32, replicate: { condition: ownerOnly, owner: server } }
    outOfOrder: uint32
inputs:
  PlayerJoined: { slot: uint8, playerId: 'uint8[16]' }
  PlayerLeft: { slot: uint8, reason: uint8 }
  Move: { $held: true, x: { type: int8, min: -1, max: 1 }, y: { type: int8, min: -1, max: 1 } }
  Tap: { count: uint32, tag: 'uint32[2]' }
  FieldWrite: { entity: entity, field: uint16, element: uint16, value: float64 }
  Fault: { $from: server, kind: uint8 }
signals:
  Beat: { $replicate: true, count: uint32 }
  Died: { victim: entity, tag: 'uint32[2]' }
  Whisper: { tag: 'uint32[2]' }
  Audit: { $replicate: true, tag: 'uint32[2]' }
filters:
  Bodies: { include: [Body] }
  Critters: { include: [Critter] }
  GlowingBodies: { include: [Body, Glowing] }
