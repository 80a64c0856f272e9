#ifndef RETICK_STATE_H
#define RETICK_STATE_H

/* The state as a whole: hashing, exporting, loading and inspecting it. All NaNs count as one value. */

#include <retick/world.h>

/* In place of a tick in history: the arena as it is now. */
#define RT_LIVE UINT32_MAX

/* State is a list of planes: one for each field, and those below that the engine keeps. */
typedef enum rt_plane_role {
    RT_PLANE_FIELD,
    RT_PLANE_TICK,
    RT_PLANE_PRNG,
    RT_PLANE_EXTENTS, /* How many rows of each shard each component reaches. */
    RT_PLANE_PLAYERS, /* For each slot, whether it is present and then its held inputs. */
    RT_PLANE_HEAP,    /* `rt_state_alloc`. */
    RT_PLANE_ALIVE,   /* A bit for each row. */
    RT_PLANE_VERSIONS,
    RT_PLANE_STAMPS, /* When a tracked component last changed; `field` is the `rt_change`. */
    RT_PLANE_STRONG, /* A bit for each strongly referenced row. */
    RT_PLANE_OWNERS,
    RT_PLANE_RETAINS,
    RT_PLANE_PRESENCE, /* A bit for each row that has the component. */
    RT_PLANE_LENGTH,   /* How many rows of a table are in use. */
} rt_plane_role;

typedef struct rt_plane_info {
    uint32_t role;
    uint32_t record, field;
    uint32_t type, length; /* Of one row. */
    uint32_t row_count;
} rt_plane_info;

RT_EXPORT uint32_t rt_plane_count(const rt_world *world);
RT_EXPORT const rt_plane_info *rt_plane_describe(const rt_world *world, uint32_t plane);
RT_EXPORT const void *rt_plane_data(const rt_world *world, uint32_t plane);

RT_EXPORT bool rt_history_holds(const rt_world *world, uint32_t tick);

/* The most memory that history has ever written to. */
RT_EXPORT double rt_history_bytes_touched(const rt_world *world);

/* XXH3 of one plane's live rows, and XXH3 of all those digests. Zero for a tick that history lacks. */
RT_EXPORT uint64_t rt_plane_digest(rt_world *world, uint32_t tick, uint32_t plane);
RT_EXPORT uint64_t rt_state_hash(rt_world *world, uint32_t tick);

/* How an exported state begins. */
typedef struct rt_state_header {
    uint32_t magic, version;
    uint64_t schema_hash;
    uint32_t max_players, shard_count, heap_bytes;
    uint32_t heap_optional; /* 1 if a host whose heap has another size may put its own in; otherwise 0. */
} rt_state_header;

/* Room for any state of this world. Hashing and exporting overwrite it. */
RT_EXPORT uint8_t *rt_state_buffer(const rt_world *world);
RT_EXPORT uint32_t rt_state_buffer_bytes(const rt_world *world);

/* Writes the canonical bytes of a tick to `rt_state_buffer`. Returns their length or a negated `rt_error`. */
RT_EXPORT int32_t rt_state_export(rt_world *world, uint32_t tick);

/* Sets `heap_optional` in the state that has just been exported. */
RT_EXPORT void rt_state_mark_heap_optional(rt_world *world, uint32_t byte_count);

/*
 * Replaces the state, whose tick becomes the verified one; empties the input log and cancels open
 * predictions. A refused state leaves the world at its newest tick. `any_heap` is for a world that runs no
 * systems, and so has not made the same `rt_state_alloc` calls.
 */
RT_EXPORT rt_error rt_state_load(rt_world *world, const uint8_t *bytes, uint32_t byte_count, bool any_heap);

/* A place in the state. `element` counts from the start of the plane. */
typedef struct rt_place {
    uint32_t plane, element;
    uint32_t bit; /* In a plane of bits, the first of the element that is meant. */
} rt_place;

/* Each of these finds the first of its kind, or gives NULL. */
RT_EXPORT const rt_place *rt_find_non_finite(rt_world *world);
/* A value in a dead row, in a component that its entity does not have, or past a table's length. */
RT_EXPORT const rt_place *rt_find_stray_write(rt_world *world);
/* A value that differs from the newest saved tick; with `undeclared`, one that no system declares. */
RT_EXPORT const rt_place *rt_find_unsaved_write(rt_world *world, bool undeclared);

#endif
