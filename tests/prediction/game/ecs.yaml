components:
  Ownership: { slot: { type: int16, default: -1, replicate: true } }
  Position: { $replicate: true, x: float32, y: float32 }
  Hero:
    readyTick: { type: uint32, replicate: { condition: ownerOnly } }
    lastBolt: { type: entity, replicate: true }
    bolts: { type: list<entity>, reserve: 256, replicate: { condition: ownerOnly } }
    luck: uint8
  Bolt: { $replicate: true, speed: float32, lastTick: uint32 }
  Moth: { $replicate: true, lastTick: uint32 }
  Cursed: {}
singletons:
  Weather: { wind: float32 }
playerResources:
  Player:
    hero: { type: entity, replicate: { condition: ownerOnly } }
    shots: { type: uint32, replicate: true }
tables:
  Traps: { $reserve: 4, x: float32 }
inputs:
  PlayerJoined: { slot: uint8 }
  PlayerLeft: { slot: uint8 }
  Walk: { $held: true, x: { type: int8, min: -1, max: 1 }, y: { type: int8, min: -1, max: 1 } }
  Fire: { count: { type: uint8, min: 1, max: 3 } }
  Wave:
  Shove: { $from: server, slot: uint8, x: int16 }
  Jam: { $from: server, slot: uint8 }
signals:
  Fired: { $identity: [bolt], bolt: entity, x: float32 }
  Faded: { hero: entity }
  Waved: { $replicate: true, slot: uint8 }
  Counted: { slot: uint8 }
filters:
  Things: { include: [Position] }
  Heroes: { include: [Hero] }
  Bolts: { include: [Position, Bolt] }
  Moths: { include: [Moth] }
