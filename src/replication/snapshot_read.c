/* A snapshot is read twice: once to check all of it, and once to apply it, which then cannot fail. */

#include "placement.h"
#include "rollback/timeline.h"
#include "snapshot_format.h"
#include "world/entities.h"
#include "world/tracking.h"
#include "world/values.h"

#include <retick/components.h>
#include <retick/snapshot.h>
#include <string.h>

/* No snapshot names the first plane, which is the tick. */
enum { NO_PLANE = RT_TICK_PLANE };

typedef struct restore {
    rt_replicator *replicator;
    rt_reader from;
    bool apply, merge;
    bool full;    /* A full snapshot is replacing the world. */
    bool resumes; /* And the match goes on from its tick. */
    bool fits, has_versions;
    uint32_t *alive, *members, *stored;
    uint32_t group; /* Of the columns being read; `RT_ALIVE_GROUP`, which has none, for a lost one. */
    uint32_t last_plane;
} restore;

/* Values as the snapshot has them. */
typedef struct source {
    const uint8_t *values;
    uint32_t type, length, row_bytes;
} source;

__attribute__((noinline)) static void take_set(restore *at, uint32_t *bits) {
    const uint32_t rows = at->replicator->world->row_count;
    const uint32_t room = rt_words_for(rows);
    const uint32_t words = rt_take_up_to(&at->from, RT_MAX_ROWS / 32);
    memset(bits, 0, room * sizeof *bits);
    if (words <= room) rt_take_into(&at->from, bits, words * sizeof *bits);
    if (words > room || (bits[room - 1] & ~rt_word_mask(room - 1, 0, rows)) != 0) at->fits = false;
    rt_expect(&at->from, at->fits);
}

/* Members are alive, and have their values stored. */
__attribute__((noinline)) static void take_sets(restore *at, uint32_t *members) {
    take_set(at, members);
    take_set(at, at->stored);
    uint32_t strays = 0;
    for (uint32_t word = 0; word < rt_words_for(at->replicator->world->row_count); word++)
        strays |= members[word] & ~(at->alive[word] & at->stored[word]);
    rt_expect(&at->from, strays == 0);
}

/* Starts after the last plane found, which is where the next is unless the schema was reordered. */
static uint32_t take_name(restore *at) {
    const uint32_t count = at->replicator->world->plane_count;
    const uint32_t bytes = rt_take_up_to(&at->from, RT_MAX_NAME_BYTES);
    const uint8_t *name = rt_take(&at->from, bytes);
    for (uint32_t i = 1; name != NULL && i <= count; i++) {
        const uint32_t plane = (at->last_plane + i) % count;
        const char *own = at->replicator->rules[plane].name;
        if (own != NULL && strlen(own) == bytes && rt_bytes_equal(own, name, bytes))
            return at->last_plane = plane;
    }
    return NO_PLANE;
}

/* Keeps what a number means, as nearly as the new type allows. */
static void convert(uint8_t *to, uint32_t to_type, const uint8_t *from, uint32_t from_type) {
    static const double lowest[] = {INT8_MIN, INT16_MIN, INT32_MIN, 0, 0, 0, 0, 0, INT32_MIN, 0};
    static const double highest[] = {INT8_MAX,   INT16_MAX, INT32_MAX, UINT8_MAX, UINT16_MAX,
                                     UINT32_MAX, 0,         0,         INT32_MAX, 1};
    enum { FIX16_ONE = 65536 };
    double value = rt_value_read(from, from_type);
    if (from_type == RT_FIX16) value /= FIX16_ONE;
    if (to_type == RT_FIX16) value *= FIX16_ONE;
    if (to_type == RT_BOOL) value = value != 0;
    if (!rt_type_is_float(to_type)) {
        value = __builtin_isnan(value) ? 0 : __builtin_rint(value);
        value = value < lowest[to_type]    ? lowest[to_type]
                : value > highest[to_type] ? highest[to_type]
                                           : value;
    }
    rt_value_write(to, to_type, value);
}

/* An array keeps the elements that it still has room for. */
__attribute__((noinline)) static void copy_row(const restore *at, uint32_t index, uint32_t row,
                                               const source *from) {
    rt_world *world = at->replicator->world;
    rt_plane *plane = &world->planes[index];
    uint8_t *cell = rt_cell(world, index, row);
    const uint32_t type = plane->info.type;
    const uint32_t length = rt_min(from->length, plane->info.length);
    plane->written = true;
    if (type == from->type || rt_type_is_reference(type)) {
        memcpy(cell, from->values, (size_t)length * rt_type_bytes(type));
    } else {
        for (size_t i = 0; i < length; i++)
            convert(cell + i * rt_type_bytes(type), type, from->values + i * rt_type_bytes(from->type),
                    from->type);
    }
    const uint32_t extent = at->replicator->rules[index - 1].extent;
    if ((extent == RT_LIST || extent == RT_STRING) && rt_value_read(cell, type) > plane[-1].info.length)
        rt_value_write(cell, type, plane[-1].info.length);
}

static void read_group(restore *at, uint32_t plane) {
    rt_world *world = at->replicator->world;
    rt_row_list *list = &at->replicator->list;
    take_sets(at, at->members);
    at->group = world->planes[plane].domain == RT_BITS ? world->planes[plane].group : RT_ALIVE_GROUP;
    if (!at->apply || at->group == RT_ALIVE_GROUP) return;
    rt_list_bits(at->members, rt_words_for(world->row_count), list);
    for (uint32_t i = 0; i < list->count; i++) {
        const uint32_t row = list->rows[i];
        if (at->group == RT_STRONG_GROUP) {
            rt_group_cover(world, at->group, rt_shard_of(world, row), (rt_run){row, 1});
        } else {
            rt_component_add(world, (int32_t)row, at->group - RT_COMPONENT_GROUPS);
        }
    }
}

static void check_version(restore *at, uint32_t row, const source *from) {
    uint32_t version = 0;
    rt_expect(&at->from, from->type == RT_UINT32);
    if (!at->from.failed) memcpy(&version, from->values, sizeof version);
    rt_expect(&at->from, version != UINT32_MAX && (version != 0 || !rt_bit(at->alive, row)));
}

static void read_column(restore *at, uint32_t index, source *from) {
    const rt_world *world = at->replicator->world;
    const rt_plane *plane = &world->planes[index];
    const bool wanted = plane->domain == RT_ROWS && plane->group == at->group &&
                        (plane->info.role != RT_PLANE_STAMPS || at->resumes);
    const bool versions = wanted && index == RT_VERSIONS_PLANE;
    at->has_versions |= versions;
    rt_row_list *list = &at->replicator->list;
    rt_list_bits(at->stored, rt_words_for(world->row_count), list);
    from->values = rt_take(&at->from, (uint64_t)list->count * from->row_bytes);
    for (uint32_t i = 0; wanted && i < list->count && !at->from.failed;
         i++, from->values += from->row_bytes) {
        if (versions) check_version(at, list->rows[i], from);
        if (at->apply && rt_bit(at->members, list->rows[i])) copy_row(at, index, list->rows[i], from);
    }
}

static void read_table(restore *at, uint32_t index, source *from) {
    rt_world *world = at->replicator->world;
    const rt_plane *plane = &world->planes[index];
    const uint32_t rows = rt_take_up_to(&at->from, INT32_MAX);
    from->values = rt_take(&at->from, (uint64_t)rows * from->row_bytes);
    if (at->from.failed || at->merge || index == NO_PLANE || plane->domain != RT_FIXED) return;
    if (index == RT_PRNG_PLANE) {
        static const rt_prng stuck = {0};
        rt_expect(&at->from, rows == 1 && from->type == RT_UINT32 && from->row_bytes == sizeof stuck &&
                                 !rt_bytes_equal(from->values, &stuck, sizeof stuck));
    }
    /* Cursors and grids are known only by their place, and count in ticks. */
    if (!at->apply || (index == RT_HEAP_PLANE && !(at->resumes && rows == plane->info.row_count))) return;
    for (uint32_t row = 0; row < rt_min(rows, plane->info.row_count); row++, from->values += from->row_bytes)
        copy_row(at, index, row, from);
}

static void read_entry(restore *at) {
    uint32_t plane = take_name(at);
    const uint32_t kind = rt_take_up_to(&at->from, RT_ENTRY_GROUP);
    if (kind == RT_ENTRY_GROUP) {
        read_group(at, plane);
        return;
    }
    source from = {.type = rt_take_up_to(&at->from, RT_OWNED)};
    from.length = rt_take_up_to(&at->from, RT_MAX_ARRAY_LENGTH);
    from.row_bytes = from.length * rt_type_bytes(from.type);
    rt_expect(&at->from, from.length > 0);
    if (rt_type_is_reference(from.type) !=
        rt_type_is_reference(at->replicator->world->planes[plane].info.type))
        plane = NO_PLANE;
    (kind == RT_ENTRY_COLUMN ? read_column : read_table)(at, plane, &from);
}

/* Replacing with a full snapshot brings back the versions of dead rows too, and so the same future handles.
 */
static void place_entities(restore *at) {
    rt_replicator *replicator = at->replicator;
    rt_world *world = replicator->world;
    if (!at->merge) rt_placement_clear(replicator);
    for (uint32_t shard = 0; at->full && shard < world->shard_count; shard++) {
        rt_group_zero(world, RT_USED_GROUP, rt_extent(world, world->live, RT_USED_GROUP, shard));
        *rt_extent_slot(world, world->live, RT_USED_GROUP, shard) = 0;
        rt_group_touch(world, RT_USED_GROUP);
    }
    rt_list_bits(at->members, rt_words_for(world->row_count), &replicator->list);
    for (uint32_t i = 0; i < replicator->list.count; i++) {
        const uint32_t row = replicator->list.rows[i];
        rt_placement_create(replicator, row);
        if (!rt_bit(at->alive, row)) rt_placement_evict(replicator, row);
    }
}

/* Far more than any schema has planes. Each entry costs a pass over the rows. */
enum { MAX_ENTRIES = 32768 };

__attribute__((noinline)) static rt_error read_body(restore at, bool apply) {
    const rt_world *world = at.replicator->world;
    at.apply = apply;
    const uint32_t shards = rt_take_up_to(&at.from, RT_MAX_SHARDS);
    for (uint32_t shard = 0; shard < shards; shard++) {
        const uint32_t first_row = rt_take_up_to(&at.from, RT_MAX_ROWS);
        if (shard >= world->shard_count || first_row != world->shard_first_row[shard]) at.fits = false;
    }
    take_sets(&at, at.alive);
    /* Only the last shard may have changed its size, or rows would move to another. */
    const uint32_t end_row = world->shard_first_row[rt_min(shards, world->shard_count)];
    if (rt_bits_find(at.stored, end_row, world->row_count, true) < world->row_count) at.fits = false;
    if (!at.fits) return RT_ERROR_SNAPSHOT_CAPACITY;
    memcpy(at.members, at.full ? at.stored : at.alive, rt_bitset_bytes(world));
    if (apply) place_entities(&at);
    for (uint32_t entries = 0; at.from.left > 0 && entries < MAX_ENTRIES; entries++) read_entry(&at);
    return at.from.failed || at.from.left > 0 || !at.has_versions ? RT_ERROR_SNAPSHOT_DAMAGED : RT_OK;
}

rt_error rt_snapshot_restore(rt_replicator *replicator, const uint8_t *bytes, uint32_t byte_count,
                             bool merge) {
    rt_world *world = replicator->world;
    if (world->stage == RT_IN_TICK) return RT_ERROR_INSIDE_TICK;
    restore at = {replicator,
                  {bytes, byte_count, false},
                  .merge = merge,
                  .fits = true,
                  .alive = replicator->view.visible,
                  .members = replicator->bits,
                  .stored = replicator->other_bits,
                  .group = RT_USED_GROUP};
    rt_envelope envelope;
    rt_error error = rt_envelope_open(&at.from, RT_SNAPSHOT_MAGIC, &envelope);
    at.full = !merge && envelope.detail == RT_SNAPSHOT_FULL;
    at.resumes = at.full && world->stage == RT_BETWEEN_TICKS;
    if (error == RT_OK) error = read_body(at, false);
    if (error != RT_OK) return error;

    rt_placement_begin(replicator);
    read_body(at, true);
    rt_placement_end(replicator);
    rt_placement_retire(replicator);
    rt_groups_trim(world);
    rt_entities_recycle(world);
    replicator->incoming.following = false;
    if (world->stage == RT_IN_SETUP) return RT_OK;
    if (at.resumes) *world->tick = envelope.tick;
    if (!at.resumes) rt_trackers_stamp(world);
    rt_timeline_restart(world);
    return RT_OK;
}
