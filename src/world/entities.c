#include "entities.h"

#include "components.h"
#include "invariants/assert.h"
#include "ownership.h"

#include <string.h>

/* The first row in [first, end) that is taken, or is not; else `end`. */
static uint32_t find_row(const rt_world *world, uint32_t first, uint32_t end, bool taken) {
    const uint32_t flip = taken ? 0 : UINT32_MAX;
    for (uint32_t row = first; row < end; row = (row | 31) + 1) {
        const uint32_t wanted = ((world->alive[row / 32] | world->freed[row / 32]) ^ flip) >> (row % 32);
        if (wanted != 0) return rt_min(row + rt_lowest_bit(wanted), end);
    }
    return end;
}

/* Every row below the lowest free one has lived, so there is no gap to zero. */
static inline void cover(rt_world *world, uint32_t shard, rt_run rows) {
    rt_group *alive = &world->groups[RT_ALIVE_GROUP], *used = &world->groups[RT_USED_GROUP];
    uint32_t *alive_extent = &alive->extents[shard], *used_extent = &used->extents[shard];
    const uint32_t extent = rt_run_end(rows) - world->shard_first_row[shard];
    RT_ASSERT(extent - rows.count <= *used_extent);
    world->free_search_row[shard] = rt_run_end(rows);
    if (extent > *alive_extent) *alive_extent = extent;
    if (extent > *used_extent) *used_extent = extent;
    rt_group_mark(alive, rt_world_disturb(world));
    used->touched = true;
}

/* A version that wraps could bring an old reference back to life, so those go first. */
__attribute__((noinline)) static void wrap_version(rt_world *world, uint32_t row) {
    rt_references_forget(world, row);
    world->versions[row] = 1;
}

int32_t rt_entity_create(rt_world *world, uint32_t shard) {
    if (shard >= world->shard_count) return -RT_ERROR_NO_SUCH_SHARD;
    const uint32_t end = world->shard_first_row[shard + 1];
    const uint32_t row = find_row(world, world->free_search_row[shard], end, false);
    if (row == end) {
        /* Or each further try would search the whole shard again. */
        world->free_search_row[shard] = end;
        return -RT_ERROR_ENTITY_CAPACITY;
    }
    cover(world, shard, (rt_run){row, 1});
    rt_bit_set(world->alive, row);
    if (++world->versions[row] == UINT32_MAX) wrap_version(world, row);
    return (int32_t)row;
}

static void create_run(rt_world *world, uint32_t shard, rt_run run) {
    cover(world, shard, run);
    rt_bits_fill(world->alive, run, true);
    uint32_t *versions = world->versions + run.first;
    uint32_t highest = 0;
    for (uint32_t i = 0; i < run.count; i++) highest = rt_max(highest, ++versions[i]);
    for (uint32_t i = 0; highest == UINT32_MAX && i < run.count; i++) {
        if (versions[i] == UINT32_MAX) wrap_version(world, run.first + i);
    }
}

rt_error rt_entities_create(rt_world *world, uint32_t shard, uint32_t count) {
    if (shard >= world->shard_count) return RT_ERROR_NO_SUCH_SHARD;
    rt_rows *rows = &world->created;
    rows->run_count = rows->row_count = 0;
    const uint32_t end = world->shard_first_row[shard + 1];
    for (uint32_t row = world->free_search_row[shard]; rows->row_count < count;) {
        const uint32_t first = find_row(world, row, end, false);
        if (first == end) {
            rows->run_count = rows->row_count = 0;
            return RT_ERROR_ENTITY_CAPACITY;
        }
        row = find_row(world, first, first + rt_min(end - first, count - rows->row_count), true);
        rt_rows_append(rows, (rt_run){first, row - first});
    }
    for (uint32_t i = 0; i < rows->run_count; i++) create_run(world, shard, rows->runs[i]);
    return RT_OK;
}

const rt_rows *rt_entities_created(const rt_world *world) {
    return &world->created;
}

rt_error rt_entity_remove(rt_world *world, int32_t entity) {
    if (!rt_row_alive(world, entity)) return RT_ERROR_NO_SUCH_ENTITY;
    const uint32_t row = (uint32_t)entity;
    if (rt_row_strongly_held(world, row)) return RT_ERROR_ENTITY_OWNED;
    rt_group *const groups = world->groups, *const end = groups + world->group_count;
    const uint32_t epoch = rt_world_disturb(world);
    for (rt_group *group = groups + RT_COMPONENT_GROUPS; group < end; group++) {
        if (rt_bit(group->members, row)) rt_group_leave(world, group, row, epoch);
    }
    rt_bit_clear(world->alive, row);
    rt_bit_set(world->freed, row);
    if (row >= world->freed_end_row) world->freed_end_row = row + 1;
    rt_group_mark(&groups[RT_ALIVE_GROUP], epoch);
    return RT_OK;
}

rt_error rt_entities_remove(rt_world *world, const rt_rows *rows) {
    if (!rt_rows_all(world, rows, world->alive, true)) return RT_ERROR_NO_SUCH_ENTITY;
    if (!rt_rows_all(world, rows, world->groups[RT_STRONG_GROUP].members, false))
        return RT_ERROR_ENTITY_OWNED;
    for (uint32_t group = RT_COMPONENT_GROUPS; group < world->group_count; group++)
        rt_group_leave_all(world, group, rows);
    for (uint32_t i = 0; i < rows->run_count; i++) {
        rt_bits_fill(world->alive, rows->runs[i], false);
        rt_bits_fill(world->freed, rows->runs[i], true);
        world->freed_end_row = rt_max(world->freed_end_row, rt_run_end(rows->runs[i]));
        rt_group_touch(world, RT_ALIVE_GROUP);
    }
    return RT_OK;
}

uint32_t rt_entity_count(const rt_world *world) {
    const uint32_t words = rt_words_for(rt_group_end_row(world, world->live, RT_ALIVE_GROUP));
    uint32_t count = 0;
    for (uint32_t word = 0; word < words; word++) count += (uint32_t)__builtin_popcount(world->alive[word]);
    return count;
}

static uint32_t pop_orphan(rt_world *world) {
    const uint32_t row = world->orphans[--world->orphan_count];
    rt_bit_clear(world->orphan_bits, row);
    return row;
}

void rt_entities_retire(rt_world *world) {
    /* One that has found a new owner, or was removed by hand, is refused and so left as it is. */
    while (world->orphan_count > 0) rt_entity_remove(world, (int32_t)pop_orphan(world));
}

static void free_all_rows(rt_world *world) {
    memset(world->freed, 0, rt_words_for(world->freed_end_row) * sizeof *world->freed);
    world->freed_end_row = 0;
    memcpy(world->free_search_row, world->shard_first_row,
           world->shard_count * sizeof *world->free_search_row);
}

void rt_entities_recycle(rt_world *world) {
    if (world->freed_end_row > 0) free_all_rows(world);
}

void rt_entities_reset(rt_world *world) {
    world->restores++;
    while (world->orphan_count > 0) pop_orphan(world);
    free_all_rows(world);
}
