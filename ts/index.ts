export { RetickError } from '../bindings/errors.js';
export type { Operand } from '../bindings/world/column-job.js';
export type { Changes } from '../bindings/world/cursor.js';
export { RelationIndex } from '../bindings/world/relation.js';
export type { Schema } from '../schema/model.js';
export { Control, SERVER_SLOT, type LogEntry } from './simulation/inputs/log-entry.js';
export { CSystem, type CompiledModule } from './simulation/compiled/c-system.js';
export { ECSConfig, type ConfigOptions } from './simulation/config.js';
export { DerivedCache, type KeyPart } from './simulation/data/derived-cache.js';
export { StaticData, type Frozen } from './simulation/data/static-data.js';
export type { Stream, Subscription } from './simulation/emitter.js';

export { DivergenceSignal, type Divergence } from './simulation/hashing/divergence-signal.js';
export type { HashRow } from './simulation/hashing/hash-channel.js';
export {
  createHashReporter,
  type HashReporter,
  type HashReporterOptions,
} from './simulation/runner/hash-reporter.js';
export { HashVerificationSystem } from './simulation/runner/hash-verification-system.js';

export { BotInputs } from './simulation/inputs/bot-inputs.js';
export { InputCodec } from './simulation/inputs/input-codec.js';
export {
  AbstractInputProvider,
  type GameBuild,
  type LocalPlayer,
  type LocalPlayerOptions,
  type MatchStart,
} from './simulation/runner/input-provider.js';
export {
  Input,
  type AddRPC,
  type DrainInputs,
  type InputClass,
  type InputSink,
  type RPC,
  type RPCMeta,
} from './simulation/inputs/input.js';
export { LocalInputProvider } from './simulation/runner/local-input-provider.js';

export type {
  Boundary,
  Harvest,
  PhaseName,
  ReadOnly,
  SimulateA,
  SimulateB,
  Sync,
} from './simulation/phases/phases.js';
export type { TickObserver } from './simulation/phases/schedule.js';
export type { Subsystem, SubsystemClass } from './simulation/phases/subsystem.js';
export { Subsystems } from './simulation/phases/subsystems.js';
export { ECSSystem, type IECSSystem, type RunIf, type SystemClass } from './simulation/phases/system.js';

export type { GameModule, GameRules, RunnerOptions } from './simulation/runner/options.js';
export { ECSRunner } from './simulation/runner/runner.js';
export type { Prediction } from './simulation/rollback/prediction.js';
export { Simulation, type SystemFailure } from './simulation/rollback/simulation.js';

export { DeterminismError, type DeterminismFault } from './simulation/checks/determinism-error.js';
export type { SyncTestSettings } from './simulation/checks/sync-checker.js';
export { Replay } from './network/replay/replay.js';
export {
  ReplayInputProvider,
  type ReplayMismatch,
  type ReplayOptions,
} from './network/replay/replay-input-provider.js';
export { ReplayRecorder, type RecorderOptions } from './network/replay/replay-recorder.js';
export { verifyReplay, type ReplayVerdict, type VerifyOptions } from './network/replay/verify-replay.js';

export { ECSSignal, Signal, type SignalEvent } from './simulation/world/signal.js';
export { computeStateHash } from './simulation/state/state-hash.js';

export { ColumnOps } from './simulation/world/column-ops.js';
export {
  Component,
  type AnyComponent,
  type ComponentClass,
  type ValuesOf,
} from './simulation/world/component.js';
export { EntitiesManager } from './simulation/world/entities-manager.js';
export type { EntityColumn, EntityList } from './simulation/world/entity-column.js';
export type { CollectionInit, Init } from './simulation/world/fields.js';
export { Filter } from './simulation/world/filter.js';
export type { GridArea, GridLayer, GridWatch } from './simulation/world/grid-layer.js';
export { joinHandle, PLACEHOLDER_HANDLE, splitHandle, type HandleParts } from './simulation/world/handles.js';
export type { Class } from './simulation/world/injection.js';
export type { IntMap } from './simulation/world/int-map.js';
export type { List, ListMethods, ListReader } from './simulation/world/list.js';
export { OutsideState } from './simulation/world/outside-state.js';
export { Prefab } from './simulation/world/prefab.js';
export { PRNG } from './simulation/world/prng.js';
export type { Query } from './simulation/world/query.js';
export { Grid, PlayerRecord, Singleton } from './simulation/world/records.js';
export { Relations } from './simulation/world/relations.js';
export { Rewind } from './simulation/world/rewind.js';
export { Table } from './simulation/world/table.js';
export type { TextColumn } from './simulation/world/text.js';
export type { Tracks } from './simulation/world/tracks.js';
