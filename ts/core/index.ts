export { RetickError } from '../../bindings/errors.js';
export type { Operand } from '../../bindings/world/column-job.js';
export type { Changes } from '../../bindings/world/cursor.js';
export type { Schema } from '../../schema/model.js';
export { Control, SERVER_SLOT, type LogEntry } from '../protocol/log-entry.js';
export { CSystem, type CompiledModule } from './compiled/c-system.js';
export { ECSConfig, type ConfigOptions } from './config.js';
export type { Stream, Subscription } from './events/emitter.js';

export { DivergenceSignal, type Divergence } from './hashing/divergence-signal.js';
export type { HashRow } from './hashing/hash-channel.js';
export { createHashReporter, type HashReporter, type HashReporterOptions } from './hashing/hash-reporter.js';
export { HashVerificationSystem } from './hashing/hash-verification-system.js';

export { InputCodec } from './inputs/input-codec.js';
export { AbstractInputProvider, type GameBuild, type MatchStart } from './inputs/input-provider.js';
export {
  Input,
  type AddRPC,
  type DrainInputs,
  type InputClass,
  type InputSink,
  type RPC,
  type RPCMeta,
} from './inputs/input.js';
export { LocalInputProvider, type LocalPlayer } from './inputs/local-input-provider.js';

export type { Boundary, Harvest, PhaseName, ReadOnly, SimulateA, SimulateB, Sync } from './phases/phases.js';
export type { TickObserver } from './phases/schedule.js';
export type { Subsystem, SubsystemClass } from './phases/subsystem.js';
export { Subsystems } from './phases/subsystems.js';
export { ECSSystem, type IECSSystem, type SystemClass } from './phases/system.js';

export type { GameModule, GameRules, RunnerOptions } from './runner/options.js';
export { ECSRunner } from './runner/runner.js';
export { Simulation, type SystemFailure } from './runner/simulation.js';

export { DeterminismError, type DeterminismFault } from '../diagnostics/determinism-error.js';
export type { SyncTestSettings } from '../diagnostics/sync-checker.js';
export { Replay } from '../replay/replay.js';
export {
  ReplayInputProvider,
  type ReplayMismatch,
  type ReplayOptions,
} from '../replay/replay-input-provider.js';
export { ReplayRecorder, type RecorderOptions } from '../replay/replay-recorder.js';
export { verifyReplay, type ReplayVerdict, type VerifyOptions } from '../replay/verify-replay.js';

export { ECSSignal, Signal, type SignalEvent } from './signals/signal.js';
export { computeStateHash } from './state/state-hash.js';

export { ColumnOps } from './world/column-ops.js';
export { Component, type AnyComponent, type ComponentClass, type ValuesOf } from './world/component.js';
export { EntitiesManager } from './world/entities-manager.js';
export type { EntityColumn, EntityList } from './world/entity-column.js';
export type { Init } from './world/fields.js';
export { Filter } from './world/filter.js';
export { joinHandle, PLACEHOLDER_HANDLE, splitHandle, type HandleParts } from './world/handles.js';
export type { Class } from './world/injection.js';
export { Prefab } from './world/prefab.js';
export { PRNG } from './world/prng.js';
export type { Query } from './world/query.js';
export { PlayerRecord, Singleton } from './world/records.js';
export { RelationIndex, Relations } from './world/relations.js';
export type { Tracks } from './world/tracks.js';
