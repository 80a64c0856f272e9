/* A snapshot is read twice: once to check all of it, and once to apply it, which then cannot fail. */

#include "placement.h"
#include "rollback/layers.h"
#include "rollback/timeline.h"
#include "snapshot_format.h"
#include "tables/tables.h"
#include "world/entities.h"
#include "world/tracking.h"
#include "world/values.h"

#include <retick/components.h>
#include <retick/fix16.h>
#include <retick/snapshot.h>
#include <string.h>

/* No snapshot names the first plane, which is the tick. */
enum { NO_PLANE = RT_TICK_PLANE };

typedef struct restore {
    rt_replicator *replicator;
    rt_reader from;
    rt_restore_plan *plan;
    uint32_t tick;
    bool apply, merge;
    bool full;    /* A full snapshot is replacing the world. */
    bool resumes; /* And the match goes on from its tick. */
    bool fits, has_versions, has_heap;
    uint32_t *alive, *members, *stored;
    uint32_t group; /* Of the columns being read; `RT_ALIVE_GROUP`, which has none, for a lost one. */
    bool in_table;  /* The columns being read follow a length, and not a group. */
    bool overflows;
    uint32_t length_plane, length; /* `NO_PLANE` for a lost table. */
    bool skips;                    /* A merge leaves the table, or the lists, as they are. */
    uint32_t last_plane;
    uint32_t effects; /* Of the entry being read. */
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
static uint32_t plane_named(restore *at, const uint8_t *name, uint32_t bytes) {
    const uint32_t count = at->replicator->world->plane_count;
    for (uint32_t i = 1; name != NULL && i <= count; i++) {
        const uint32_t plane = (at->last_plane + i) % count;
        const char *own = at->replicator->rules[plane].name;
        if (own != NULL && strlen(own) == bytes && rt_bytes_equal(own, name, bytes))
            return at->last_plane = plane;
    }
    return NO_PLANE;
}

/* Keeps what a number means, as nearly as the new type allows. True if that is exactly. */
static bool convert(uint8_t *to, uint32_t to_type, const uint8_t *from, uint32_t from_type) {
    static const double lowest[] = {INT8_MIN, INT16_MIN, INT32_MIN, 0, 0, 0, 0, 0, INT32_MIN, 0};
    static const double highest[] = {INT8_MAX,   INT16_MAX, INT32_MAX, UINT8_MAX, UINT16_MAX,
                                     UINT32_MAX, 0,         0,         INT32_MAX, 1};
    const double meant = rt_value_meaning(from, from_type);
    double value = meant;
    if (to_type == RT_FIX16) value *= RT_FIX16_ONE;
    if (to_type == RT_BOOL) value = value != 0;
    if (!rt_type_is_float(to_type)) {
        value = __builtin_isnan(value) ? 0 : __builtin_rint(value);
        value = value < lowest[to_type]    ? lowest[to_type]
                : value > highest[to_type] ? highest[to_type]
                                           : value;
    }
    rt_value_write(to, to_type, value);
    return rt_value_meaning(to, to_type) == meant || (__builtin_isnan(meant) && rt_type_is_float(to_type));
}

/* `other` is NULL for zeros. */
__attribute__((noinline)) static bool differs(const uint8_t *bytes, const uint8_t *other, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (bytes[i] != (other == NULL ? 0 : other[i])) return true;
    }
    return false;
}

static bool has_shape(const rt_plane *plane, const source *from) {
    return plane->info.type == from->type && plane->info.length == from->length;
}

static bool is_length(const restore *at, uint32_t index) {
    const uint32_t extent = at->replicator->rules[index - 1].extent;
    return extent == RT_LIST || extent == RT_STRING;
}

/* Such values are copied as they are, and none can be lost. */
static bool is_verbatim(const restore *at, uint32_t index, const source *from) {
    return has_shape(&at->replicator->world->planes[index], from) && !is_length(at, index);
}

/* Puts a stored row into `cell`, and notes what that loses. An array keeps the elements that fit. */
__attribute__((noinline)) static void convert_row(restore *at, uint32_t index, uint8_t *cell,
                                                  const source *from) {
    const rt_plane *plane = &at->replicator->world->planes[index];
    const uint32_t type = plane->info.type;
    const uint32_t length = rt_min(from->length, plane->info.length);
    const uint32_t kept_bytes = length * rt_type_bytes(from->type);
    if (!has_shape(plane, from)) at->effects |= RT_CONVERTED;
    if (differs(from->values + kept_bytes, NULL, from->row_bytes - kept_bytes))
        at->effects |= RT_ELEMENTS_CUT;
    if (type == from->type || rt_type_is_reference(type)) {
        memcpy(cell, from->values, kept_bytes);
    } else {
        for (size_t i = 0; i < length; i++) {
            const uint8_t *element = from->values + i * rt_type_bytes(from->type);
            if (!convert(cell + i * rt_type_bytes(type), type, element, from->type))
                at->effects |= RT_ALTERED;
        }
    }
    if (is_length(at, index) && rt_value_read(cell, type) > plane[-1].info.length) {
        rt_value_write(cell, type, plane[-1].info.length);
        at->effects |= RT_ALTERED;
    }
}

__attribute__((noinline)) static void place_row(restore *at, uint32_t index, uint32_t row,
                                                const source *from) {
    rt_world *world = at->replicator->world;
    uint8_t *cell = at->apply ? rt_plane_edit(world, index, (rt_run){row, 1}) : at->replicator->cell;
    at->effects |= RT_PLACED;
    if (is_verbatim(at, index, from)) {
        rt_bytes_copy(cell, from->values, from->row_bytes);
    } else {
        convert_row(at, index, cell, from);
    }
    if (!at->apply) return;
    rt_plane *plane = &world->planes[index];
    const uint32_t extent = at->replicator->rules[index].extent;
    if (extent == RT_WHOLE) return;
    /* All of a value that was stored with no count is in use. A stored count comes next, and replaces this.
     */
    const uint32_t count = extent == RT_OPTION ? 1 : rt_min(from->length, plane->info.length);
    rt_value_write(rt_cell(world, index + 1, row), plane[1].info.type, count);
    plane[1].written = true;
}

static void read_group(restore *at, uint32_t plane) {
    rt_world *world = at->replicator->world;
    rt_row_list *list = &at->replicator->list;
    take_sets(at, at->members);
    at->in_table = false;
    at->group = world->planes[plane].domain == RT_BITS ? world->planes[plane].group : RT_ALIVE_GROUP;
    rt_list_bits(at->members, rt_words_for(world->row_count), list);
    if (list->count > 0) at->effects = at->group == RT_ALIVE_GROUP ? RT_UNPLACED : RT_PLACED;
    if (!at->apply || at->group == RT_ALIVE_GROUP) return;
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
    for (uint32_t i = 0; i < list->count && !at->from.failed; i++, from->values += from->row_bytes) {
        if (versions) check_version(at, list->rows[i], from);
        if (!rt_bit(at->members, list->rows[i])) continue;
        if (!wanted) {
            at->effects = RT_UNPLACED;
            return;
        }
        place_row(at, index, list->rows[i], from);
        if (!at->apply && !versions && is_verbatim(at, index, from)) return;
    }
}

/* A merge leaves tables as it does singletons. Rows that the reserve lacks are never cut. */
static void read_length(restore *at, uint32_t plane) {
    rt_world *world = at->replicator->world;
    at->in_table = true;
    at->length = rt_take_up_to(&at->from, RT_MAX_ROWS);
    at->length_plane = world->planes[plane].info.role == RT_PLANE_LENGTH && world->planes[plane].list == NULL
                           ? plane
                           : NO_PLANE;
    at->skips = at->merge;
    if (at->skips) return;
    if (at->length > 0) at->effects = at->length_plane == NO_PLANE ? RT_UNPLACED : RT_PLACED;
    if (at->length_plane == NO_PLANE) return;
    if (!rt_table_holds(world, plane, at->length)) {
        at->overflows = true;
        rt_expect(&at->from, false);
    } else if (at->apply) {
        rt_table_place(world, plane, at->length);
    }
}

/* The elements that a restore keeps in a field: with a merge, those of the entities that it leaves alone. */
static uint32_t kept_elements(const restore *at, const rt_list *list) {
    uint32_t total = 0;
    for (uint32_t row = 0; at->merge && row < list->row_count; row++) {
        if (!rt_bit(at->alive, row)) total += list->counts[row];
    }
    return total;
}

/* Leaves the rows in `replicator->list`, and the length of each in `replicator->starts`. */
static void read_lists(restore *at, uint32_t plane) {
    rt_world *world = at->replicator->world;
    rt_row_list *rows = &at->replicator->list;
    uint32_t *counts = at->replicator->starts;
    const bool of_entities = rt_take_up_to(&at->from, 1);
    rows->count = at->length = 0;
    rt_take_rows(&at->from, rows, of_entities ? world->row_count : RT_MAX_PLAYERS);
    for (uint32_t i = 0; i < rows->count; i++) {
        at->length += counts[i] = rt_take_up_to(&at->from, RT_MAX_ROWS - at->length);
        rt_expect(&at->from, !of_entities || rt_bit(at->alive, rows->rows[i]));
    }
    rt_list *list = world->planes[plane].list;
    const bool fits = list != NULL && list->length_plane == plane && rt_list_of_entities(list) == of_entities;
    at->in_table = true;
    at->length_plane = fits ? plane : NO_PLANE;
    at->skips = at->merge && !of_entities;
    if (at->skips || at->length == 0) return;
    at->effects = fits ? RT_PLACED : RT_UNPLACED;
    if (!fits) return;
    if (!rt_table_holds(world, plane, kept_elements(at, list) + at->length)) {
        at->overflows = true;
        rt_expect(&at->from, false);
    }
    for (uint32_t i = 0; i < rows->count && !at->from.failed; i++) {
        if (rows->rows[i] >= list->row_count) at->effects |= RT_ROWS_CUT;
        if (at->apply) rt_list_reset(list, rows->rows[i], counts[i]);
    }
}

static void place_elements(restore *at, uint32_t index, source *from) {
    rt_list *list = at->replicator->world->planes[index].list;
    const rt_row_list *rows = &at->replicator->list;
    for (uint32_t i = 0; i < rows->count; i++) {
        for (uint32_t element = 0; element < at->replicator->starts[i]; element++) {
            const int32_t place =
                at->apply ? rt_list_place(list, (int32_t)rows->rows[i], (int32_t)element) : 0;
            if (place >= 0) place_row(at, index, (uint32_t)place, from);
            from->values += from->row_bytes;
        }
    }
}

static void read_dense(restore *at, uint32_t index, source *from) {
    const rt_plane *plane = &at->replicator->world->planes[index];
    from->values = rt_take(&at->from, (uint64_t)at->length * from->row_bytes);
    if (at->from.failed || at->skips || at->length == 0) return;
    if (plane->domain != RT_DENSE || plane->length_plane != at->length_plane) {
        at->effects = RT_UNPLACED;
        return;
    }
    if (plane->list != NULL) {
        place_elements(at, index, from);
        return;
    }
    for (uint32_t row = 0; row < at->length; row++, from->values += from->row_bytes)
        place_row(at, index, row, from);
}

/* For a stored row that the plane has no room for. */
static void cut_row(restore *at, uint32_t index, const source *from) {
    const rt_plane *plane = &at->replicator->world->planes[index];
    uint8_t *cell = at->replicator->cell;
    rt_cell_default(plane, &(rt_plane_rule){0}, cell);
    convert_row(at, index, cell, from);
    if (differs(cell, plane->defaults, plane->row_bytes)) at->effects |= RT_ROWS_CUT;
}

static void read_fixed(restore *at, uint32_t index, source *from) {
    rt_world *world = at->replicator->world;
    const rt_plane *plane = &world->planes[index];
    const uint32_t rows = rt_take_up_to(&at->from, INT32_MAX);
    from->values = rt_take(&at->from, (uint64_t)rows * from->row_bytes);
    /* Cursors and grids count in ticks, and are known only by their place. */
    const bool heap = index == RT_HEAP_PLANE;
    if (at->from.failed || at->merge || (heap && !at->resumes)) return;
    const bool fixed = plane->domain == RT_FIXED && plane->info.role != RT_PLANE_LENGTH;
    if (index == NO_PLANE || !fixed || (heap && rows != plane->info.row_count)) {
        if (rows > 0) at->effects = RT_UNPLACED;
        return;
    }
    if (index == RT_PRNG_PLANE) {
        static const rt_prng stuck = {0};
        rt_expect(&at->from, rows == 1 && from->type == RT_UINT32 && from->row_bytes == sizeof stuck &&
                                 !rt_bytes_equal(from->values, &stuck, sizeof stuck));
    }
    at->has_heap |= heap;
    for (uint32_t row = 0; row < rows; row++, from->values += from->row_bytes) {
        if (row < plane->info.row_count) {
            place_row(at, index, row, from);
        } else {
            cut_row(at, index, from);
        }
    }
}

/* Each cell keeps its x and y, whatever the grid's size now is. */
static void read_layer(restore *at, uint32_t index, source *from) {
    rt_world *world = at->replicator->world;
    const uint32_t width = rt_take_up_to(&at->from, RT_MAX_ROWS);
    const uint32_t height = rt_take_up_to(&at->from, RT_MAX_ROWS);
    rt_expect(&at->from, width > 0 && (uint64_t)width * height <= RT_MAX_ROWS);
    from->values = rt_take(&at->from, (uint64_t)width * height * from->row_bytes);
    if (at->from.failed || at->merge) return;
    if (world->planes[index].domain != RT_PAGED) {
        at->effects = RT_UNPLACED;
        return;
    }
    const rt_layer *layer = &rt_layer_at(world, index)->layer;
    if (width != layer->width || height != layer->height) {
        at->effects |= RT_CONVERTED;
    } else if (is_verbatim(at, index, from)) {
        const rt_run cells = {0, width * height};
        at->effects = RT_PLACED;
        if (at->apply)
            memcpy(rt_plane_edit(world, index, cells), from->values, (size_t)cells.count * from->row_bytes);
        return;
    }
    for (uint32_t y = 0; y < height; y++) {
        for (uint32_t x = 0; x < width; x++, from->values += from->row_bytes) {
            if (x < layer->width && y < layer->height) {
                place_row(at, index, y * layer->width + x, from);
            } else {
                cut_row(at, index, from);
            }
        }
    }
}

static void read_values(restore *at, uint32_t plane) {
    const uint32_t kind = rt_take_up_to(&at->from, RT_ENTRY_LISTS);
    if (rt_plane_counts_lists(&at->replicator->world->planes[plane])) plane = NO_PLANE;
    if (kind == RT_ENTRY_GROUP || kind == RT_ENTRY_LENGTH || kind == RT_ENTRY_LISTS) {
        (kind == RT_ENTRY_GROUP ? read_group : kind == RT_ENTRY_LENGTH ? read_length : read_lists)(at, plane);
        return;
    }
    source from = {.type = rt_take_up_to(&at->from, RT_OWNED)};
    from.length = rt_take_up_to(&at->from, RT_MAX_ARRAY_LENGTH);
    from.row_bytes = from.length * rt_type_bytes(from.type);
    rt_expect(&at->from, from.length > 0);
    if (rt_type_is_reference(from.type) !=
        rt_type_is_reference(at->replicator->world->planes[plane].info.type))
        plane = NO_PLANE;
    (kind == RT_ENTRY_FIXED   ? read_fixed
     : kind == RT_ENTRY_LAYER ? read_layer
     : at->in_table           ? read_dense
                              : read_column)(at, plane, &from);
}

static void read_entry(restore *at, rt_snapshot_entry *entry) {
    entry->name_bytes = rt_take_up_to(&at->from, RT_MAX_NAME_BYTES);
    entry->name = rt_take(&at->from, entry->name_bytes);
    at->effects = 0;
    read_values(at,
                entry->plane != NO_PLANE ? entry->plane : plane_named(at, entry->name, entry->name_bytes));
    entry->effects = at->effects;
}

/* Replacing with a full snapshot brings back the versions of dead rows too, and so the same future handles.
 */
static void place_entities(restore *at) {
    rt_replicator *replicator = at->replicator;
    rt_world *world = replicator->world;
    if (!at->merge) rt_placement_clear(replicator);
    for (uint32_t shard = 0; at->full && shard < world->shard_count; shard++) {
        rt_group_zero(world, RT_USED_GROUP, rt_extent(world, world->live, RT_USED_GROUP, shard));
        /* Otherwise the rows just emptied are about to be stamped as removed, and so stay in use. */
        if (at->resumes || world->stage == RT_IN_SETUP)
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

__attribute__((noinline)) static rt_error read_body(restore *at) {
    const rt_world *world = at->replicator->world;
    const uint32_t shards = rt_take_up_to(&at->from, RT_MAX_SHARDS);
    for (uint32_t shard = 0; shard < shards; shard++) {
        const uint32_t first_row = rt_take_up_to(&at->from, RT_MAX_ROWS);
        if (shard >= world->shard_count || first_row != world->shard_first_row[shard]) at->fits = false;
    }
    take_sets(at, at->alive);
    /* Only the last shard may have changed its size, or rows would move to another. */
    const uint32_t end_row = world->shard_first_row[rt_min(shards, world->shard_count)];
    if (rt_bits_find(at->stored, end_row, world->row_count, true) < world->row_count) at->fits = false;
    if (!at->fits) return RT_ERROR_SNAPSHOT_CAPACITY;
    memcpy(at->members, at->full ? at->stored : at->alive, rt_bitset_bytes(world));
    if (at->apply) place_entities(at);
    rt_restore_plan *plan = at->plan;
    for (plan->count = 0; at->from.left > 0 && plan->count < MAX_ENTRIES; plan->count++)
        read_entry(at, plan->count < plan->capacity ? &plan->entries[plan->count] : &(rt_snapshot_entry){0});
    if (at->overflows) return RT_ERROR_TABLE_FULL;
    return at->from.failed || at->from.left > 0 || !at->has_versions ? RT_ERROR_SNAPSHOT_DAMAGED : RT_OK;
}

/* Leaves `at` ready for the second reading. */
__attribute__((noinline)) static rt_error check(restore *at, rt_replicator *replicator, rt_reader from,
                                                rt_restore_plan *plan) {
    if (replicator->world->stage == RT_IN_TICK) return RT_ERROR_INSIDE_TICK;
    rt_envelope envelope;
    const rt_error error = rt_envelope_open(&from, RT_SNAPSHOT_MAGIC, &envelope);
    if (error != RT_OK) return error;
    const bool full = plan->mode != RT_MERGE && envelope.detail == RT_SNAPSHOT_FULL;
    *at = (restore){replicator,
                    from,
                    plan,
                    envelope.tick,
                    .merge = plan->mode == RT_MERGE,
                    .full = full,
                    .resumes = full && plan->mode == RT_REPLACE,
                    .fits = true,
                    .alive = replicator->view.visible,
                    .members = replicator->bits,
                    .stored = replicator->other_bits,
                    .group = RT_USED_GROUP};
    restore first_reading = *at;
    return read_body(&first_reading);
}

rt_error rt_snapshot_check(rt_replicator *replicator, const uint8_t *bytes, uint32_t byte_count,
                           rt_restore_plan *plan) {
    restore at;
    return check(&at, replicator, (rt_reader){bytes, byte_count, false}, plan);
}

rt_error rt_snapshot_restore(rt_replicator *replicator, const uint8_t *bytes, uint32_t byte_count,
                             rt_restore_plan *plan) {
    rt_world *world = replicator->world;
    restore at;
    const rt_error error = check(&at, replicator, (rt_reader){bytes, byte_count, false}, plan);
    if (error != RT_OK) return error;

    at.apply = true;
    world->restores++;
    rt_placement_begin(replicator);
    read_body(&at);
    rt_placement_end(replicator);
    rt_placement_retire(replicator);
    rt_groups_trim(world);
    rt_entities_recycle(world);
    replicator->incoming.following = false;
    if (at.resumes) *world->tick = at.tick;
    if (world->stage == RT_IN_SETUP) {
        /* Cursors that came back have seen these entities. New ones get them as what setup built. */
        if (at.has_heap) rt_trackers_reset(world);
        return RT_OK;
    }
    if (!at.resumes) rt_trackers_stamp(world);
    rt_timeline_restart(world);
    return RT_OK;
}
