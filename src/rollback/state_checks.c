#include "players.h"
#include "state_format.h"
#include "world/lists.h"
#include "world/ownership.h"
#include "world/values.h"

#include <retick/timeline.h>
#include <string.h>

/* Members are alive and within the extents. Those of a state from the middle of a tick are not yet trimmed.
 */
static bool group_valid(const rt_world *world, uint32_t group) {
    const uint32_t *members = world->groups[group].members;
    const uint32_t words = rt_words_for(rt_group_end_row(world, world->live, group));
    for (uint32_t shard = 0; shard < world->shard_count; shard++) {
        const rt_run extent = rt_extent(world, world->live, group, shard);
        const uint32_t end = shard + 1 < world->shard_count ? world->shard_first_row[shard + 1] : UINT32_MAX;
        const rt_run whole = {extent.first, rt_min(end, rt_max(words * 32, extent.first)) - extent.first};
        if (rt_bits_trim(members, whole).count > extent.count) return false;
    }
    for (uint32_t word = 0; word < words; word++) {
        if ((members[word] & ~world->alive[word]) != 0) return false;
    }
    return true;
}

/* Only the engine writes a reference, and it empties those of a row that leaves. */
static bool references_valid(const rt_world *world, uint32_t index) {
    const rt_plane *plane = &world->planes[index];
    if (plane->domain != RT_ROWS || !rt_type_is_reference(plane->info.type)) return true;
    const rt_handle *handles = (const rt_handle *)world->live[index];
    const size_t count = (size_t)rt_group_end_row(world, world->live, plane->group) * plane->info.length;
    for (size_t i = 0; i < count; i++) {
        if (handles[i] != RT_NO_HANDLE &&
            !rt_bit(world->groups[plane->group].members, i / plane->info.length))
            return false;
    }
    return true;
}

/* Only members have elements, and the pool holds just those. */
static bool list_valid(const rt_world *world, const rt_list *list) {
    const rt_plane *plane = &world->planes[list->count_plane];
    const uint32_t end = rt_field_end_row(world, world->live, plane);
    uint64_t total = 0;
    for (uint32_t row = 0; row < end; row++) {
        if (list->counts[row] > 0 && plane->domain == RT_ROWS &&
            !rt_bit(world->groups[plane->group].members, row))
            return false;
        total += list->counts[row];
    }
    return total == (list->scattered ? list->total : rt_length_in(world->live, list->length_plane));
}

static bool versions_valid(const rt_world *world, uint32_t shard) {
    const rt_run used = rt_extent(world, world->live, RT_USED_GROUP, shard);
    if (used.count < rt_extent(world, world->live, RT_ALIVE_GROUP, shard).count) return false;
    for (uint32_t row = used.first; row < rt_run_end(used); row++) {
        if (world->versions[row] == UINT32_MAX || (world->versions[row] == 0 && rt_bit(world->alive, row)))
            return false;
    }
    return true;
}

typedef struct census {
    const rt_world *world;
    uint32_t *owners;
    bool dangling;
} census;

static void count_owner(void *context, rt_handle handle) {
    census *counted = context;
    const int32_t target = rt_entity_resolve(counted->world, handle);
    if (target == RT_NO_ENTITY) {
        counted->dangling = true;
    } else {
        counted->owners[target]++;
    }
}

static bool ownership_valid(rt_world *world) {
    /* A count in a dead row would pass to the next entity there. */
    const uint32_t end = rt_max(rt_group_end_row(world, world->live, RT_ALIVE_GROUP),
                                rt_group_end_row(world, world->live, RT_STRONG_GROUP));
    census counted = {.world = world, .owners = world->work};
    memset(counted.owners, 0, end * sizeof *counted.owners);
    rt_ownership_visit(world, false, count_owner, &counted);
    for (uint32_t row = 0; row < end; row++) {
        const bool held = world->owners[row] > 0 || world->retains[row] > 0;
        if (counted.owners[row] != world->owners[row] || held != rt_row_strongly_held(world, row))
            return false;
    }
    return !counted.dangling;
}

bool rt_state_valid(rt_world *world) {
    const uint32_t *prng = rt_world_prng(world)->state;
    if (*world->tick > RT_MAX_TICK || (prng[0] | prng[1] | prng[2] | prng[3]) == 0) return false;
    for (uint32_t group = 0; group < world->group_count; group++) {
        if (group != RT_USED_GROUP && !group_valid(world, group)) return false;
    }
    for (uint32_t shard = 0; shard < world->shard_count; shard++) {
        if (!versions_valid(world, shard)) return false;
    }
    for (uint32_t plane = 0; plane < world->plane_count; plane++) {
        if (!references_valid(world, plane)) return false;
    }
    for (uint32_t i = 0; i < world->desc->list_count; i++) {
        if (!list_valid(world, &world->lists[i])) return false;
    }
    return ownership_valid(world) && rt_players_valid(world);
}
