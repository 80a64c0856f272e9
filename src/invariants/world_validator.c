#include "rollback/history.h"
#include "rollback/state_format.h"
#include "tables/tables.h"
#include "validate.h"
#include "world/lists.h"
#include "world/values.h"

static bool all_zero(const uint8_t *bytes, size_t count) {
    return count == 0 || (bytes[0] == 0 && rt_bytes_equal(bytes, bytes + 1, count - 1));
}

static void validate_group(const rt_world *world, uint32_t index) {
    for (uint32_t shard = 0; shard < world->shard_count; shard++)
        RT_ASSERT(rt_extent(world, world->live, index, shard).count <= world->desc->shard_rows[shard]);
    const rt_group *group = &world->groups[index];
    bool has_owned_column = false;
    for (uint32_t i = 0; i < group->column_count; i++)
        has_owned_column |= world->planes[group->first_column + i].info.type == RT_OWNED;
    RT_ASSERT(group->owns == has_owned_column);
}

static void validate_table(const rt_world *world, uint32_t plane) {
    const uint32_t length = rt_length_in(world->live, plane);
    const rt_list *list = world->planes[plane].list;
    RT_ASSERT(length <=
              rt_table_reserve(world, plane) * (list != NULL && list->scattered ? RT_POOL_SPREAD : 1));
    /* History shares a column's copy between ticks only if they have the same length. */
    const bool resized = world->stage != RT_IN_SETUP &&
                         length != rt_length_in(rt_history_image(world, world->history->newest_tick), plane);
    RT_ASSERT(!resized || world->planes[plane].written);
    for (uint32_t index = plane + 1; index < rt_table_end_plane(world, plane); index++) {
        const rt_plane *column = &world->planes[index];
        RT_ASSERT(column->domain == RT_DENSE && column->length_plane == plane);
        RT_ASSERT(!resized || column->written);
    }
}

/* The index agrees with the counts, and a list that has moved has zeros after it. */
static void validate_list(const rt_world *world, const rt_list *list) {
    RT_ASSERT(list->indexed || !list->scattered);
    if (!list->indexed) return;
    const uint32_t length = rt_length_in(world->live, list->length_plane);
    uint32_t total = 0;
    for (uint32_t row = 0; row < list->row_count; row++) {
        const uint32_t count = list->counts[row];
        total += count;
        if (!rt_bit(list->edited, row)) {
            RT_ASSERT(count == (row < list->end_row ? list->starts[row + 1] - list->starts[row] : 0));
            continue;
        }
        const rt_run room = list->rooms[row];
        RT_ASSERT(list->scattered && row < list->end_row && count <= room.count &&
                  rt_run_end(room) <= length);
        for (uint32_t plane = list->length_plane + 1; plane < list->end_plane; plane++) {
            RT_ASSERT(all_zero(rt_cell(world, plane, room.first + count),
                               (size_t)(room.count - count) * world->planes[plane].row_bytes));
        }
    }
    RT_ASSERT(total == list->total && total <= list->reserve);
}

/* A game can write to any row of its own columns. That is its fault, which `rt_find_stray_write` finds. */
static bool only_engine_writes(const rt_plane *plane) {
    if (plane->info.role == RT_PLANE_FIELD)
        return rt_type_is_reference(plane->info.type) || rt_plane_counts_lists(plane);
    return plane->info.role != RT_PLANE_HEAP;
}

/* History neither saves nor restores these rows, so a value there would come back to life on one client. */
static void validate_dead_rows(const rt_world *world, uint32_t index) {
    const uint8_t *bytes = world->live[index];
    size_t live_end = 0;
    for (rt_spans span = rt_plane_spans(world, world->live, index); rt_spans_next(&span);) {
        RT_ASSERT(all_zero(bytes + live_end, span.offset - live_end));
        live_end = span.offset + span.bytes;
    }
    const rt_plane *plane = &world->planes[index];
    const size_t spread = plane->list != NULL && plane->domain == RT_DENSE ? RT_POOL_SPREAD : 1;
    RT_ASSERT(all_zero(bytes + live_end, spread * rt_plane_capacity(world, index) - live_end));
}

static void validate_free_rows(const rt_world *world) {
    const uint32_t rows = world->row_count;
    RT_ASSERT(world->freed_end_row <= rows);
    RT_ASSERT(rt_bits_find(world->freed, world->freed_end_row, rows, true) == rows);
    for (uint32_t shard = 0; shard < world->shard_count; shard++) {
        const uint32_t first = world->shard_first_row[shard];
        const uint32_t search_row = world->free_search_row[shard];
        RT_ASSERT(search_row >= first && search_row <= world->shard_first_row[shard + 1]);
        for (uint32_t row = first; row < search_row; row++)
            RT_ASSERT(rt_bit(world->alive, row) || rt_bit(world->freed, row));
    }
}

static void validate_orphans(const rt_world *world) {
    uint32_t marked = 0;
    for (uint32_t word = 0; word < rt_words_for(world->row_count); word++)
        marked += (uint32_t)__builtin_popcount(world->orphan_bits[word]);
    RT_ASSERT(marked == world->orphan_count);
    for (uint32_t i = 0; i < world->orphan_count; i++)
        RT_ASSERT(world->orphans[i] < world->row_count && rt_bit(world->orphan_bits, world->orphans[i]));
}

void rt_validate_world(rt_world *world) {
    for (uint32_t group = 0; group < world->group_count; group++) validate_group(world, group);
    for (uint32_t table = world->first_table; table < world->first_table + world->desc->table_count; table++)
        validate_table(world, world->first_field_plane[table] - 1);
    for (uint32_t i = 0; i < world->desc->list_count; i++) validate_list(world, &world->lists[i]);
    /* Members, versions, owners and players: the engine may make no state that it would refuse to load. */
    RT_ASSERT(rt_state_valid(world));
    for (uint32_t plane = 0; plane < world->plane_count; plane++) {
        if (only_engine_writes(&world->planes[plane])) validate_dead_rows(world, plane);
    }
    validate_free_rows(world);
    validate_orphans(world);
}
