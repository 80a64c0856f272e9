#ifndef RETICK_WORLD_ARENA_H
#define RETICK_WORLD_ARENA_H

/*
 * The inside of a world. All state is in planes, each an array with one row for every entity, player or word
 * of a bitset. Planes indexed by entity belong to a group, whose extent in each shard says how many rows are
 * live; the rest are zero, and saving, hashing and exporting pass them by. A table's planes are live up to
 * its length, which is the plane before them.
 */

#include "bits.h"

#include <retick/filter.h>
#include <retick/state.h>
#include <retick/tables.h>
#include <retick/tracking.h>
#include <stddef.h>

/* Planes that every world has. Extents come before all that they describe. */
enum { RT_TICK_PLANE, RT_PRNG_PLANE, RT_EXTENTS_PLANE, RT_PLAYERS_PLANE, RT_HEAP_PLANE };

enum {
    RT_ALIVE_GROUP,
    RT_USED_GROUP,   /* Every row that has ever lived: versions and change stamps. */
    RT_STRONG_GROUP, /* Rows with an owner or a retain. */
    RT_COMPONENT_GROUPS,
};

typedef enum rt_coverage {
    RT_FIXED, /* All of the plane is live. */
    RT_ROWS,  /* The group's extent in each shard. */
    RT_BITS,  /* Whole words, up to the group's highest extent. */
    RT_DENSE, /* The table's length. */
    RT_PAGED, /* All of a grid's layer, whose history is in `rollback/layers.h`. */
} rt_coverage;

typedef struct rt_plane {
    rt_plane_info info;
    uint32_t row_bytes;
    uint32_t group;        /* Of `RT_ROWS` and `RT_BITS`. */
    uint32_t length_plane; /* Of `RT_DENSE`. */
    uint8_t domain;
    bool written;            /* The engine has changed it since the last save. */
    bool lent;               /* Other code can write it, so history has to look. */
    bool declared;           /* Systems may write it: one lists it, or has no list. */
    bool listed;             /* One does list it, so history copies it without looking. */
    uint8_t blind_saves;     /* How many more times history does so all the same. */
    const uint8_t *defaults; /* One row, or NULL for zeros. */
    struct rt_list *list;    /* Set on the counts of a list field, and on the planes of its pool. */
} rt_plane;

typedef struct rt_group {
    uint32_t *members;                   /* A bit for each row. The used group has none. */
    uint32_t *extents;                   /* For each shard, in the arena. */
    uint32_t first_column, column_count; /* Its `RT_ROWS` planes. */
    uint32_t epoch;
    bool touched; /* Its members have changed since the last save. */
    bool owns;    /* One of its columns is `owned`. */
    bool has_lists;
} rt_group;

typedef struct rt_tracker {
    struct rt_watch *watch;
    uint32_t component;
    uint32_t first_stamp_plane;
} rt_tracker;

typedef struct rt_bump {
    uint8_t *next, *end;
} rt_bump;

typedef enum rt_stage { RT_IN_SETUP, RT_BETWEEN_TICKS, RT_IN_TICK } rt_stage;

/* The address of each plane in one copy of the state: the arena, or a tick in history. */
typedef uint8_t *const *rt_image;

struct rt_world {
    const rt_world_desc *desc;
    uint32_t row_count, shard_count, component_count, record_count, plane_count, group_count, tracker_count;
    rt_plane *planes;
    uint8_t **live;
    rt_group *groups;
    rt_tracker *trackers;
    struct rt_list *lists;
    uint32_t first_table;        /* The records from this one on are tables, and then grids. */
    uint32_t first_layer_plane;  /* The planes from this one on are `RT_PAGED`. */
    uint32_t *first_field_plane; /* For each record. */
    uint32_t *shard_first_row;   /* For each shard, and one past the last. */
    uint16_t *shard_of_row;

    /* Shortcuts into the arena. */
    uint32_t *tick, *alive, *versions, *owners, *retains;

    /* Bookkeeping within a tick. None of it is state, because the boundary leaves it empty. */
    uint32_t *free_search_row; /* For each shard: no row below this is free. */
    uint32_t *freed;           /* Rows that died this tick. */
    uint32_t freed_end_row;
    uint32_t *orphans; /* A stack of rows that lost their last strong reference, and a bit for each. */
    uint32_t *orphan_bits;
    uint32_t orphan_count;
    rt_rows created;

    uint32_t epoch, loop_cursor;
    uint32_t restores; /* Counts rollbacks and loads, after which a cache has to check itself. */
    rt_stage stage;
    bool placing; /* A delta or a snapshot is being applied, and will count the owners anew. */
    rt_bump memory;
    uint32_t *work; /* Two words for each row, for any one call to use. */
    rt_place place;
    rt_overflow overflow;
    uint8_t *state_buffer;
    uint32_t state_buffer_bytes;

    struct rt_history *history;
    struct rt_paged_layer *layers;
    struct rt_input_log *input_log;
    struct rt_ledger *ledger;
    struct rt_physics *physics;
};

enum { RT_CACHE_LINE_BYTES = 64 };

/* What `rt_scratch_alloc` takes for a request. */
static inline uint64_t rt_padded(uint64_t bytes) {
    return (bytes + RT_CACHE_LINE_BYTES - 1) & ~(uint64_t)(RT_CACHE_LINE_BYTES - 1);
}

static inline uint32_t rt_bitset_bytes(const rt_world *world) {
    return rt_words_for(world->row_count) * 4;
}

static inline uint32_t rt_shard_of(const rt_world *world, uint32_t row) {
    return world->shard_count == 1 ? 0 : world->shard_of_row[row];
}

static inline bool rt_row_alive(const rt_world *world, int32_t row) {
    return (uint32_t)row < world->row_count && rt_bit(world->alive, (uint32_t)row);
}

static inline uint8_t *rt_cell(const rt_world *world, uint32_t plane, uint32_t row) {
    return world->live[plane] + (size_t)row * world->planes[plane].row_bytes;
}

static inline uint32_t *rt_extent_slot(const rt_world *world, rt_image image, uint32_t group,
                                       uint32_t shard) {
    return (uint32_t *)image[RT_EXTENTS_PLANE] + (size_t)group * world->shard_count + shard;
}

static inline rt_run rt_extent(const rt_world *world, rt_image image, uint32_t group, uint32_t shard) {
    return (rt_run){world->shard_first_row[shard], *rt_extent_slot(world, image, group, shard)};
}

/* One past the highest row that a group reaches in any shard. */
uint32_t rt_group_end_row(const rt_world *world, rt_image image, uint32_t group);

static inline bool rt_plane_grouped(const rt_plane *plane) {
    return plane->domain == RT_ROWS || plane->domain == RT_BITS;
}

static inline uint32_t rt_length_in(rt_image image, uint32_t length_plane) {
    return *(const uint32_t *)image[length_plane];
}

/* One past the highest live row of a field. */
uint32_t rt_field_end_row(const rt_world *world, rt_image image, const rt_plane *plane);

/* A plane's live bytes are one span, or one for each shard. */
typedef struct rt_span {
    size_t offset, bytes;
} rt_span;

static inline uint32_t rt_span_count(const rt_world *world, const rt_plane *plane) {
    return plane->domain == RT_ROWS ? world->shard_count : 1;
}

static inline rt_span rt_plane_span(const rt_world *world, rt_image image, const rt_plane *plane,
                                    uint32_t index) {
    rt_run rows = {0, plane->info.row_count};
    if (plane->domain == RT_ROWS) rows = rt_extent(world, image, plane->group, index);
    if (plane->domain == RT_BITS) rows.count = rt_words_for(rt_group_end_row(world, image, plane->group));
    if (plane->domain == RT_DENSE) rows.count = rt_length_in(image, plane->length_plane);
    return (rt_span){(size_t)rows.first * plane->row_bytes, (size_t)rows.count * plane->row_bytes};
}

/* A walk over the spans of a plane that are not empty. It holds all it needs, so that it stays in registers.
 */
typedef struct rt_spans {
    size_t offset, bytes;
    const uint32_t *first_rows, *row_counts;
    uint32_t row_bytes, shards_left;
    size_t whole_bytes; /* Of a plane that is one span. */
} rt_spans;

static inline rt_spans rt_plane_spans(const rt_world *world, rt_image image, uint32_t index) {
    const rt_plane *plane = &world->planes[index];
    if (plane->domain != RT_ROWS)
        return (rt_spans){.whole_bytes = rt_plane_span(world, image, plane, 0).bytes};
    return (rt_spans){
        .first_rows = world->shard_first_row,
        .row_counts = rt_extent_slot(world, image, plane->group, 0),
        .row_bytes = plane->row_bytes,
        .shards_left = world->shard_count,
    };
}

static inline bool rt_spans_next(rt_spans *spans) {
    spans->bytes = spans->whole_bytes;
    spans->whole_bytes = 0;
    for (; spans->bytes == 0 && spans->shards_left > 0; spans->shards_left--) {
        spans->offset = (size_t)*spans->first_rows++ * spans->row_bytes;
        spans->bytes = (size_t)*spans->row_counts++ * spans->row_bytes;
    }
    return spans->bytes > 0;
}

/* Whether the engine has changed the plane since the last save. */
static inline bool rt_plane_edited(const rt_world *world, const rt_plane *plane) {
    return plane->written || (rt_plane_grouped(plane) && world->groups[plane->group].touched);
}

/* Whether the plane may be expected to differ from the newest saved tick. */
static inline bool rt_plane_unsaved(const rt_world *world, const rt_plane *plane) {
    return (plane->declared && plane->lent) || rt_plane_edited(world, plane);
}

/* Keeps a counter that JavaScript reads small enough to be an unboxed integer there. */
enum { RT_COUNTER_MASK = 0x3fffffff };

/* Tells every loop of a structural change. Gives the epoch for the groups that it concerns. */
static inline uint32_t rt_world_disturb(rt_world *world) {
    world->loop_cursor |= RT_CURSOR_DISTURBED;
    return world->epoch = (world->epoch + 1) & RT_COUNTER_MASK;
}

/* Makes the filters over a group stale, and its planes unsaved. */
static inline void rt_group_mark(rt_group *group, uint32_t epoch) {
    group->touched = true;
    group->epoch = epoch;
}

static inline void rt_group_touch(rt_world *world, uint32_t group) {
    rt_group_mark(&world->groups[group], rt_world_disturb(world));
}

void rt_group_zero(rt_world *world, uint32_t group, rt_run rows);

/* Extends a group over rows of one shard, which the caller goes on to fill. */
static inline void rt_group_cover(rt_world *world, uint32_t group, uint32_t shard, rt_run rows) {
    uint32_t *extent = &world->groups[group].extents[shard];
    const uint32_t covered_end = world->shard_first_row[shard] + *extent;
    /* No rollback undoes a stray write above the extent, so it must not become state now. */
    if (rows.first > covered_end)
        rt_group_zero(world, group, (rt_run){covered_end, rows.first - covered_end});
    if (rt_run_end(rows) > covered_end) *extent += rt_run_end(rows) - covered_end;
    rt_group_touch(world, group);
}

/* Lowers the extents of the touched groups to their last members. */
void rt_groups_trim(rt_world *world);

#endif
