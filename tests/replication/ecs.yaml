components:
  Ownership: { slot: { type: int16, default: -1 } }
  PlayerState:
    position: { type: 'float32[3]', replicate: { encoding: pod, condition: always, owner: shared } }
    health:
      { type: float32, replicate: { encoding: deltaCompressed, condition: simulatedOnly, owner: server } }
    ammo: { type: uint32, replicate: { condition: autonomousOnly } }
    inventory: { type: uint8, maxLength: 4, replicate: { encoding: serialized, condition: initialOnly } }
    secret: uint32
    stance: { type: uint8, replicate: { owner: client } }
    aim: { type: uint8, replicate: { owner: shared } }
    onDamage: { type: Damage, replicate: { encoding: event, condition: multicast } }
    onWhisper: { type: Whisper, replicate: { encoding: event, condition: serverToClient } }
    onReport: { type: Whisper, replicate: { encoding: event, condition: clientToServer } }
    onStep: { type: Whisper, replicate: { encoding: event, delivery: unreliable } }
  Value:
    $tracked: true
    amount: { type: float32, replicate: true }
    local: { type: uint8, default: 0 }
  Conditions:
    always: { type: uint8, replicate: { condition: always } }
    serverAuthority: { type: uint8, replicate: { condition: serverAuthority, owner: server } }
    clientAuthority: { type: uint8, replicate: { condition: clientAuthority, owner: client } }
    multicast: { type: uint8, replicate: { condition: multicast, owner: shared } }
    ownerOnly: { type: uint8, replicate: { condition: ownerOnly } }
    autonomousOnly: { type: uint8, replicate: { condition: autonomousOnly } }
    skipOwner: { type: uint8, replicate: { condition: skipOwner } }
    simulatedOnly: { type: uint8, replicate: { condition: simulatedOnly } }
    initialOnly: { type: uint8, replicate: { condition: initialOnly } }
  Look:
    $replicate: true
    name: { type: string, maxLength: 8 }
    badge: { type: uint16, optional: true }
    mesh: { type: 'uint32[2]', replicate: { encoding: gpuHandle } }
    angle: { type: float32, replicate: { encoding: opaque, maxBytes: 1 } }
  Link: { $replicate: true, target: entity, cargo: owned }
  Orders: { $replicate: { condition: ownerOnly }, goal: uint32 }
  Frozen: { $replicate: true }
  Marked:
  Traitor:
    target: { type: uint8, replicate: { condition: ownerOnly } }
    onOrders: { type: Whisper, replicate: { encoding: event, condition: serverToClient } }
singletons:
  Match: { round: { type: uint8, default: 1, replicate: true }, plot: uint32 }
playerResources:
  Player:
    score: { type: uint32, replicate: true }
    gold: { type: uint32, replicate: { condition: ownerOnly } }
    colour: { type: uint8, replicate: { owner: client } }
inputs:
  FieldWrite: { entity: entity, field: uint16, element: uint16, value: float64 }
signals:
  Damage: { amount: float32, attacker: entity }
  Whisper: { code: uint32 }
  Died: { victim: entity }
  Audit: { $replicate: true, code: uint32 }
  Dealt: { card: uint8 }
  Gong: { $replicate: true, striker: entity }
  Plotted: { $replicate: false, against: entity }
filters:
  Valued: { include: [Value], exclude: [Frozen] }
