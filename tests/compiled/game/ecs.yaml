components:
  Place: { x: float32, y: float32 }
  Motion: { x: float32, y: float32, heading: float64 }
  Hull:
    $tracked: true
    radius: { type: float32, default: 4.5 }
    trail: { type: 'int16[3]', default: [1, -2, 3] }
  Shot: { fuel: { type: uint8, default: 25 }, owner: entity }
  Frozen:

singletons:
  Score: { hits: uint32, last: 'entity[2]' }

playerResources:
  Pilot: { ship: entity, shots: uint16 }

tables:
  Wrecks: { $reserve: 8, x: float32, fade: { type: uint8, default: 9 }, victim: entity }

inputs:
  Steer: { $held: true, x: { type: float32, min: -1, max: 1 }, y: { type: float32, min: -1, max: 1 } }
  Fire: { wide: bool, angle: float64, spread: 'int16[2]' }
  Sabotage: { $from: server, kind: uint8 }
  Claim: { $from: server, hits: { type: list<uint16>, maxLength: 600 }, times: uint8 }

signals:
  Hit: { $identity: [victim], strong: bool, x: float32, victim: entity }
  Launched:

filters:
  Moving: { include: [Place, Motion], exclude: [Frozen] }
  Shots: { include: [Shot] }
  Hulls: { include: [Hull] }
