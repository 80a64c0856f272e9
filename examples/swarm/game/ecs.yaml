projectName: Swarm

components:
  Position:
    $gpuLayout: packed
    x: { type: float32, gpu: true }
    y: { type: float32, gpu: true }
    previousX: { type: float32, gpu: true }
    previousY: { type: float32, gpu: true }
  Velocity:
    x: float32 # per tick
    y: float32
  Body:
    $gpuLayout: packed
    radius: { type: float32, gpu: once }
    hue: { type: float32, gpu: once }
    inverseMass: float32
  Drone:
    nestX: float32
    nestY: float32
    orbit: float32 # its distance from the nest, negative to circle the other way
  Beacon:
    slot: uint8
  Asleep:

singletons:
  Bounds:
    width: float32

playerResources:
  Pilot:
    beacon: entity

inputs:
  PlayerJoined: { slot: uint8, playerId: 'uint8[16]' }
  PlayerLeft: { slot: uint8, reason: uint8 }
  Steer:
    $held: true
    x: { type: float32, min: -1, max: 1 }
    y: { type: float32, min: -1, max: 1 }

filters:
  Drones: { include: [Drone] }
  AwakeDrones: { include: [Drone], exclude: [Asleep] }
  AwakeBodies: { include: [Body], exclude: [Asleep] }
  Beacons: { include: [Beacon] }
