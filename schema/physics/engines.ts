// What each `simulationType` adds to a schema. Stored states depend on all of it but the reserves.
import { RAPIER_PACKAGE, RAPIER_VERSION } from './rapier.js';

export interface EngineRecords {
  /** Records that a game reads and writes, and may add fields and options to. */
  readonly open: string;
  /** The engine's own. A game may only change a table's reserve. */
  readonly internal: string;
}

/** The fields are in the order of src/physics2d/world/records.h. */
const PHYSICS_2D: EngineRecords = {
  open: `
enums:
  BodyType: [Static, Kinematic, Dynamic]
components:
  Transform2d: { positionX: float32, positionY: float32, rotation: float32 }
  RigidBody:
    type: { type: BodyType, default: Dynamic }
    shapes: { type: uint32, replicate: false }
    velocityX: float32
    velocityY: float32
    angularVelocity: float32
    linearDamping: float32
    angularDamping: float32
    gravityScale: { type: float32, default: 1 }
    fixedRotation: bool
    bullet: bool
    canSleep: { type: bool, default: true }
  Character:
    maxSlope: { type: float32, default: 0.875 }
    stepHeight: float32
    pushForce: { type: float32, default: 1e9 }
    dropThrough: bool
    onGround: bool
    onWall: bool
    onCeiling: bool
    groundNormal: vec2
    wallNormal: vec2
    ground: entity
    groundPose: float32[3]
singletons:
  PhysicsSettings:
    gravityX: float32
    gravityY: { type: float32, default: -9.81 }
    unitsPerMeter: { type: float32, default: 1 }
    timeScale: { type: float32, default: 1 }
    subSteps: uint8
    sleep: { type: bool, default: true }
`,
  internal: `
components:
  PhysicsRefs:
    restX: float32
    restY: float32
    restRotation: float32
    restGravityScale: float32
    restShapes: uint32
    restType: uint8
    restFixedRotation: uint8
    restCanSleep: uint8
    status: uint8
    stillTime: uint16
    island: uint32
    forceX: float32
    forceY: float32
    torque: float32
singletons:
  PhysicsLedger: { settings: 'float32[4]', resting: uint32, lastJoint: uint32, shapeWordsKept: uint32 }
tables:
  PhysicsShapes: { $reserve: 131072, word: uint32 }
  PhysicsJoints:
    $reserve: 2048
    id: uint32
    a: entity
    b: entity
    type: uint8
    flags: uint8
    frame: float32[7]
    settings: float32[11]
    forces: float32[10]
  PhysicsContacts: &contacts { $reserve: 32768, a: uint32, b: uint32, parts: uint32, flags: uint8, forces: 'float32[3]' }
  PhysicsRestingContacts: *contacts
  PhysicsEvents: { $reserve: 32768, type: uint8, a: entity, b: entity, subject: uint32, place: 'float32[5]' }
`,
};

const PHYSICS_3D: EngineRecords = {
  open: `
enums:
  BodyType: [Static, Kinematic, Dynamic]
components:
  Transform3d:
    positionX: float32
    positionY: float32
    positionZ: float32
    rotationX: float32
    rotationY: float32
    rotationZ: float32
    rotationW: { type: float32, default: 1 }
  RigidBody:
    type: { type: BodyType, default: Dynamic }
    shapes: { type: uint32, replicate: false }
    velocityX: float32
    velocityY: float32
    velocityZ: float32
    angularVelocityX: float32
    angularVelocityY: float32
    angularVelocityZ: float32
    linearDamping: float32
    angularDamping: float32
    gravityScale: { type: float32, default: 1 }
    fixedRotation: bool
    bullet: bool
    canSleep: { type: bool, default: true }
  Character:
    maxSlope: { type: float32, default: 0.875 }
    stepHeight: float32
    pushForce: { type: float32, default: 1e9 }
    dropThrough: bool
    onGround: bool
    onWall: bool
    onCeiling: bool
    groundNormal: vec3
    wallNormal: vec3
    ground: entity
    groundPose: float32[7]
singletons:
  PhysicsSettings:
    gravityX: float32
    gravityY: { type: float32, default: -9.81 }
    gravityZ: float32
    unitsPerMeter: { type: float32, default: 1 }
    timeScale: { type: float32, default: 1 }
    subSteps: uint8
    sleep: { type: bool, default: true }
`,
  internal: `
components:
  PhysicsRefs: { woken: bool, load: 'float32[6]' }
singletons:
  PhysicsLedger: { lastJoint: uint32, shapeWordsKept: uint32 }
tables:
  PhysicsShapes: { $reserve: 131072, word: uint32 }
  PhysicsJoints:
    $reserve: 2048
    id: uint32
    revision: uint32
    a: entity
    b: entity
    type: uint8
    flags: uint8
    frames: float32[14]
    settings: float32[12]
  PhysicsEvents: { $reserve: 32768, type: uint8, a: entity, b: entity, subject: uint32, place: 'float32[7]' }
outsideState:
  PhysicsWorld: { $reserve: 8000000, $library: '${RAPIER_PACKAGE}@${RAPIER_VERSION}' }
`,
};

export const ENGINES = { physics2d: PHYSICS_2D, physics3d: PHYSICS_3D } as const;

/** The engines number the rows of their tables in 20 bits. */
export const MAX_ENGINE_RESERVE = 1_000_000;
