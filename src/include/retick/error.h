#ifndef RETICK_ERROR_H
#define RETICK_ERROR_H

#include <retick/export.h>

/* Every failure of the core: its constant, the name that TypeScript reports, and the message. */
// clang-format off
#define RT_ERRORS(X) \
  X(ENTITY_CAPACITY, "EntityCapacity", "every row of the shard is in use; raise config.maxEntities or the shard's size") \
  X(NO_SUCH_SHARD, "NoSuchShard", "the world has no such shard; see config.shards") \
  X(NO_SUCH_ENTITY, "NoSuchEntity", "the entity is not alive") \
  X(NO_SUCH_FIELD, "NoSuchField", "the schema has no such component, field or element") \
  X(MISSING_COMPONENT, "MissingComponent", "the entity does not have the component") \
  X(ENTITY_OWNED, "EntityOwned", "the entity is strongly referenced; clear the owned fields and release it instead") \
  X(NOT_RETAINED, "NotRetained", "the entity has no retain left to release") \
  X(STATE_FULL, "StateFull", "the memory for state outside the schema is used up; raise config.stateBytes") \
  X(BAD_INPUT, "BadInput", "the input has an impossible tick, an unknown type or slot, or a payload of the wrong size") \
  X(INPUT_TOO_OLD, "InputTooOld", "the input is for a tick that is already verified") \
  X(INPUT_LOG_FULL, "InputLogFull", "too many inputs are waiting to be simulated") \
  X(SIGNAL_LIMIT, "SignalLimit", "one tick emitted too many signals; raise config.signalBytesPerTick") \
  X(OUTSIDE_TICK, "OutsideTick", "this belongs in a system or in setup, not between ticks") \
  X(INSIDE_TICK, "InsideTick", "this cannot be done in the middle of a tick") \
  X(WINDOW_FULL, "WindowFull", "the simulation is a whole prediction window ahead of the verified tick") \
  X(NOT_IN_HISTORY, "NotInHistory", "history holds only the ticks from the verified one to the newest") \
  X(NOT_A_STATE, "NotAState", "the bytes are not a Retick state") \
  X(STATE_VERSION, "StateVersion", "the state was written by a newer version of Retick, or its header is damaged") \
  X(STATE_SCHEMA, "StateSchema", "the state belongs to another schema") \
  X(STATE_CONFIG, "StateConfig", "the state has other shards, capacity or maxPlayers") \
  X(STATE_SYSTEMS, "StateSystems", "the state was made by systems that keep other cursors or grids") \
  X(STATE_DAMAGED, "StateDamaged", "the state is truncated or altered") \
  X(COLUMN_TYPES, "ColumnTypes", "swap takes two columns of one type, fix16 mixes with no other type, and length takes no fix16") \
  X(SCRATCH_FULL, "ScratchFull", "the memory for queries and caches is used up; raise config.scratchBytes") \
  X(SYSTEM_FAILED, "SystemFailed", "a system failed") \
  X(BAD_DESCRIPTION, "BadDescription", "the schema or the configuration is outside the limits of the engine") \
  X(BAD_ROWS, "BadRows", "a list of rows must ascend and stay below the capacity") \
  X(BAD_GRID_CONFIG, "BadGridConfig", "a grid needs a positive cellWidth, and a marginRadius, padFraction and hysteresis of 0 or more, all finite") \
  X(BAD_STREAMING_BUDGET, "BadStreamingBudget", "a budget takes 1 to 262144 cells, at most 16 classes, whole counts and no negative size") \
  X(HLOD_OVER_BUDGET, "HlodOverBudget", "the proxies do not fit: maxMaterializedCells times proxyMeshBytes exceeds vramHlodBudget") \
  X(GEOMETRY_OVER_BUDGET, "GeometryOverBudget", "the geometry does not fit: maxResidentCells times meanCellGeometryBytes exceeds vramGeometryBudget") \
  X(UNKNOWN_REGION_CLASS, "UnknownRegionClass", "the grid has no such region class") \
  X(TOO_MANY_CELLS, "TooManyCells", "the grid is full; release a cell or raise maxMaterializedCells") \
  X(NOT_A_DELTA, "NotADelta", "the bytes are not a Retick delta") \
  X(DELTA_DAMAGED, "DeltaDamaged", "the delta is truncated or altered") \
  X(DELTA_BASE, "DeltaBase", "the delta follows another tick than this world's; reset its tracker") \
  X(NOT_A_SNAPSHOT, "NotASnapshot", "the bytes are not a Retick snapshot") \
  X(SNAPSHOT_DAMAGED, "SnapshotDamaged", "the snapshot is truncated or altered") \
  X(SNAPSHOT_CAPACITY, "SnapshotCapacity", "the snapshot needs more rows, or other shards, than this world has") \
  X(BAD_BODY, "BadBody", "physics cannot use the value") \
  X(BAD_SHAPE, "BadShape", "physics cannot use the shape") \
  X(BAD_JOINT, "BadJoint", "physics cannot use the joint") \
  X(BAD_QUERY, "BadQuery", "a query takes finite numbers") \
  X(PHYSICS_FULL, "PhysicsFull", "physics has run out of room") \
  X(TABLE_FULL, "TableFull", "the table is full; raise its $reserve") \
  X(NO_SUCH_ROW, "NoSuchRow", "rows are whole numbers from 0, within the table's length") \
  X(NO_SUCH_CELL, "NoSuchCell", "the cell is outside the grid") \
  X(LIST_FULL, "ListFull", "the lists of the field are full; raise its reserve") \
  X(NO_SUCH_ELEMENT, "NoSuchElement", "elements are numbered from 0, within the list's length")
// clang-format on

/* A function that returns a row or a count reports one of these negated. */
typedef enum rt_error {
    RT_OK,
#define RT_ERROR_CONSTANT(constant, name, message) RT_ERROR_##constant,
    RT_ERRORS(RT_ERROR_CONSTANT)
#undef RT_ERROR_CONSTANT
} rt_error;

RT_EXPORT const char *rt_error_name(rt_error error);
RT_EXPORT const char *rt_error_message(rt_error error);

#endif
