#include "layout.h"

#include "components.h"
#include "description.h"
#include "lists.h"
#include "values.h"
#include "watch.h"

#include <string.h>

/* One walk over the planes serves to measure them, while `world` is NULL, and then to build them. */
typedef struct walk {
    const rt_world_desc *desc;
    rt_world *world;
    rt_layout layout;
    uint32_t tracker_count;
} walk;

static uint32_t record_count(const rt_world_desc *desc) {
    return rt_first_grid(desc) + desc->grid_count;
}

static uint32_t add_plane(walk *at, rt_plane_info info, rt_coverage domain, uint32_t group) {
    const uint32_t index = at->layout.plane_count++;
    const uint32_t row_bytes = rt_type_bytes(info.type) * info.length;
    /* The spare line keeps columns of a round size from competing for the same cache sets. */
    const uint64_t bytes = rt_padded((uint64_t)info.row_count * row_bytes) + RT_CACHE_LINE_BYTES;
    at->layout.arena_bytes += bytes;
    if (domain == RT_PAGED) {
        at->layout.layer_count++;
        at->layout.layer_bytes += bytes;
    }
    const bool pooled = domain == RT_DENSE && info.record >= rt_first_pool(at->desc);
    const uint64_t live_bytes = pooled ? RT_POOL_SPREAD * bytes : bytes;
    at->layout.world_bytes += live_bytes - bytes;
    rt_world *world = at->world;
    if (world == NULL) return index;

    world->planes[index] =
        (rt_plane){.info = info, .row_bytes = row_bytes, .group = group, .domain = (uint8_t)domain};
    world->live[index] = rt_scratch_alloc(world, (uint32_t)live_bytes);
    if (domain == RT_BITS) world->groups[group].members = (uint32_t *)world->live[index];
    if (domain == RT_ROWS && world->groups[group].column_count++ == 0)
        world->groups[group].first_column = index;
    return index;
}

static void add_fixed(walk *at, rt_plane_role role, rt_type type, uint32_t length, uint32_t rows) {
    add_plane(at, (rt_plane_info){.role = role, .type = type, .length = length, .row_count = rows}, RT_FIXED,
              0);
}

static void add_members(walk *at, rt_plane_role role, uint32_t record, uint32_t group) {
    add_plane(at, (rt_plane_info){role, record, 0, RT_UINT32, 1, rt_words_for(at->layout.row_count)}, RT_BITS,
              group);
}

static uint32_t add_counters(walk *at, rt_plane_role role, uint32_t record, uint32_t field, uint32_t group) {
    return add_plane(at, (rt_plane_info){role, record, field, RT_UINT32, 1, at->layout.row_count}, RT_ROWS,
                     group);
}

static void set_defaults(rt_world *world, uint32_t index, const rt_field_desc *field) {
    rt_plane *plane = &world->planes[index];
    uint8_t *row = rt_scratch_alloc(world, plane->row_bytes);
    for (size_t i = 0; i < field->length; i++) {
        rt_value_write(row + i * rt_type_bytes(field->type), field->type, field->defaults[i]);
    }
    plane->defaults = row;
    if (plane->domain == RT_FIXED || plane->domain == RT_PAGED)
        rt_cells_fill(world->live[index], plane->row_bytes, plane->info.row_count, row);
}

static uint32_t record_rows(const walk *at, uint32_t record) {
    const rt_world_desc *desc = at->desc;
    if (record < desc->component_count) return at->layout.row_count;
    if (record < desc->component_count + desc->singleton_count) return 1;
    if (record < rt_first_table(desc)) return desc->max_players;
    if (record < rt_first_grid(desc)) return desc->table_rows[record - rt_first_table(desc)];
    const rt_grid_desc *grid = &desc->grids[record - rt_first_grid(desc)];
    return grid->width * grid->height;
}

static void add_record(walk *at, uint32_t record) {
    const rt_world_desc *desc = at->desc;
    const bool component = record < desc->component_count;
    const bool grid = record >= rt_first_grid(desc);
    const bool table = record >= rt_first_table(desc) && !grid;
    const rt_coverage domain = component ? RT_ROWS : table ? RT_DENSE : grid ? RT_PAGED : RT_FIXED;
    const uint32_t rows = record_rows(at, record);
    const uint32_t group = component ? RT_COMPONENT_GROUPS + record : 0;
    if (component) add_members(at, RT_PLANE_PRESENCE, record, group);
    if (table) add_plane(at, (rt_plane_info){RT_PLANE_LENGTH, record, 0, RT_UINT32, 1, 1}, RT_FIXED, 0);
    if (at->world != NULL) at->world->first_field_plane[record] = at->layout.plane_count;

    for (uint32_t index = 0; index < desc->records[record].field_count; index++) {
        const rt_field_desc *field = &desc->records[record].fields[index];
        const rt_plane_info info = {RT_PLANE_FIELD, record, index, field->type, field->length, rows};
        const uint32_t plane = add_plane(at, info, domain, group);
        at->layout.world_bytes += rt_padded((uint64_t)rt_type_bytes(field->type) * field->length);
        if (at->world == NULL) continue;
        if (table) at->world->planes[plane].length_plane = plane - index - 1;
        at->world->planes[plane].declared = !rt_type_is_reference(field->type);
        if (field->defaults != NULL && !rt_type_is_reference(field->type))
            set_defaults(at->world, plane, field);
        if (component && field->type == RT_OWNED) at->world->groups[group].owns = true;
    }
    if (at->world != NULL) rt_record_lend(at->world, record, true);
}

static void add_tracker(walk *at, uint32_t component) {
    const rt_tracker tracker = {.component = component, .first_stamp_plane = at->layout.plane_count};
    for (uint32_t change = 0; change < RT_CHANGE_KINDS; change++) {
        add_counters(at, RT_PLANE_STAMPS, component, change, RT_USED_GROUP);
    }
    at->layout.world_bytes += rt_watch_bytes(at->desc, component, at->layout.row_count);
    if (at->world != NULL) at->world->trackers[at->tracker_count] = tracker;
    at->tracker_count++;
}

static void walk_planes(walk *at) {
    const rt_world_desc *desc = at->desc;
    for (uint32_t shard = 0; shard < desc->shard_count; shard++)
        at->layout.row_count += desc->shard_rows[shard];

    add_fixed(at, RT_PLANE_TICK, RT_UINT32, 1, 1);
    add_fixed(at, RT_PLANE_PRNG, RT_UINT32, 4, 1);
    add_fixed(at, RT_PLANE_EXTENTS, RT_UINT32, desc->shard_count,
              RT_COMPONENT_GROUPS + desc->component_count);
    add_fixed(at, RT_PLANE_PLAYERS, RT_UINT8, rt_player_row_bytes(desc), desc->max_players);
    add_fixed(at, RT_PLANE_HEAP, RT_UINT8, 1, desc->state_bytes);

    add_members(at, RT_PLANE_ALIVE, 0, RT_ALIVE_GROUP);
    add_counters(at, RT_PLANE_VERSIONS, 0, 0, RT_USED_GROUP);
    for (uint32_t component = 0; component < desc->component_count; component++) {
        if (desc->records[component].flags & RT_RECORD_TRACKED) add_tracker(at, component);
    }
    add_members(at, RT_PLANE_STRONG, 0, RT_STRONG_GROUP);
    add_counters(at, RT_PLANE_OWNERS, 0, 0, RT_STRONG_GROUP);
    add_counters(at, RT_PLANE_RETAINS, 0, 0, RT_STRONG_GROUP);
    for (uint32_t record = 0; record < record_count(desc); record++) add_record(at, record);
}

/* The arrays that a world keeps beside its arena, and their sizes. */
#define ARRAYS(X, desc, layout)                                                   \
    X(planes, (layout).plane_count * sizeof(rt_plane))                            \
    X(live, (layout).plane_count * sizeof(uint8_t *))                             \
    X(groups, (RT_COMPONENT_GROUPS + (desc)->component_count) * sizeof(rt_group)) \
    X(trackers, (desc)->component_count * sizeof(rt_tracker))                     \
    X(first_field_plane, record_count(desc) * sizeof(uint32_t))                   \
    X(shard_first_row, ((desc)->shard_count + 1) * sizeof(uint32_t))              \
    X(shard_of_row, (layout).row_count * sizeof(uint16_t))                        \
    X(free_search_row, (desc)->shard_count * sizeof(uint32_t))                    \
    X(freed, rt_words_for((layout).row_count) * sizeof(uint32_t))                 \
    X(orphans, (layout).row_count * sizeof(uint32_t))                             \
    X(orphan_bits, rt_words_for((layout).row_count) * sizeof(uint32_t))           \
    X(created.runs, rt_runs_bytes((layout).row_count))                            \
    X(work, (layout).row_count * sizeof(uint32_t[2]))

rt_layout rt_layout_measure(const rt_world_desc *desc) {
    walk at = {.desc = desc};
    walk_planes(&at);
    at.layout.world_bytes +=
        rt_padded(sizeof(rt_world)) + at.layout.arena_bytes + rt_lists_bytes(desc, at.layout.row_count);
#define MEASURE(array, bytes) at.layout.world_bytes += rt_padded(bytes);
    ARRAYS(MEASURE, desc, at.layout)
    return at.layout;
}

static void divide_rows(rt_world *world) {
    for (uint32_t shard = 0; shard < world->shard_count; shard++) {
        const uint32_t first = world->shard_first_row[shard];
        const uint32_t end = first + world->desc->shard_rows[shard];
        world->shard_first_row[shard + 1] = end;
        world->free_search_row[shard] = first;
        for (uint32_t row = first; shard > 0 && row < end; row++) world->shard_of_row[row] = (uint16_t)shard;
    }
}

static void find_shortcuts(rt_world *world) {
    const uint32_t owners = world->groups[RT_STRONG_GROUP].first_column;
    world->tick = (uint32_t *)world->live[RT_TICK_PLANE];
    world->alive = world->groups[RT_ALIVE_GROUP].members;
    world->versions = (uint32_t *)world->live[world->groups[RT_USED_GROUP].first_column];
    world->owners = (uint32_t *)world->live[owners];
    world->retains = (uint32_t *)world->live[owners + 1];
    for (uint32_t group = 0; group < world->group_count; group++)
        world->groups[group].extents = rt_extent_slot(world, world->live, group, 0);
}

rt_world *rt_layout_build(const rt_world_desc *desc, rt_bump memory) {
    const rt_layout layout = rt_layout_measure(desc);
    rt_world *world = (rt_world *)memory.next;
    *world = (rt_world){
        .desc = desc,
        .row_count = layout.row_count,
        .shard_count = desc->shard_count,
        .component_count = desc->component_count,
        .record_count = record_count(desc),
        .first_table = rt_first_table(desc),
        .first_layer_plane = layout.plane_count - layout.layer_count,
        .plane_count = layout.plane_count,
        .group_count = RT_COMPONENT_GROUPS + desc->component_count,
        .memory = {memory.next + rt_padded(sizeof *world), memory.end},
    };
#define ALLOCATE(array, bytes) world->array = rt_scratch_alloc(world, (uint32_t)(bytes));
    ARRAYS(ALLOCATE, desc, layout)

    walk at = {.desc = desc, .world = world};
    walk_planes(&at);
    divide_rows(world);
    find_shortcuts(world);
    rt_lists_create(world);
    world->tracker_count = at.tracker_count;
    for (uint32_t i = 0; i < world->tracker_count; i++) {
        world->trackers[i].watch = rt_watch_create(world, world->trackers[i].component);
    }
    for (rt_plane *plane = world->planes; plane <= &world->planes[RT_PRNG_PLANE]; plane++)
        plane->lent = plane->declared = plane->listed = true;
    world->planes[RT_HEAP_PLANE].info.row_count = 0;
    rt_prng_seed(rt_world_prng(world), desc->seed);
    return world;
}
