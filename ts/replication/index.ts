export { ChangeTracker, type ChangeTrackerOptions, type Delta, type Relevance } from './change-tracker.js';
export { DeltaReceiver } from './delta-receiver.js';
export { FieldWriteSystem } from './field-write-system.js';
export type { OpaqueCodec, OpaqueCodecs } from './opaque.js';
export type { RefereeRules } from './referee-rules.js';
export { RelevanceSet } from './relevance-set.js';
export { Owner, Replication, type ReplicatedEvent } from './replication.js';
export { Snapshot, type CaptureOptions, type RestoreOptions } from './snapshot.js';
export type { RoomSummary, RoomTelemetry } from './telemetry.js';
