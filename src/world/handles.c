#include "arena.h"

#include <retick/entities.h>

bool rt_entity_alive(const rt_world *world, int32_t entity) {
    return rt_row_alive(world, entity);
}

rt_handle rt_entity_handle(const rt_world *world, int32_t entity) {
    if (!rt_row_alive(world, entity)) return RT_NO_HANDLE;
    const uint32_t row = (uint32_t)entity;
    const uint32_t shard = rt_shard_of(world, row);
    return (rt_handle)world->versions[row] << 32 | shard << RT_HANDLE_INDEX_BITS |
           (row - world->shard_first_row[shard]);
}

int32_t rt_entity_resolve(const rt_world *world, rt_handle handle) {
    const uint32_t shard = (uint32_t)handle >> RT_HANDLE_INDEX_BITS;
    if (shard >= world->shard_count) return RT_NO_ENTITY;
    const uint32_t row = world->shard_first_row[shard] + ((uint32_t)handle & (RT_MAX_ROWS - 1));
    const bool live = row < world->shard_first_row[shard + 1] && rt_bit(world->alive, row);
    return live && world->versions[row] == handle >> 32 ? (int32_t)row : RT_NO_ENTITY;
}

const uint32_t *rt_entity_versions(const rt_world *world) {
    return world->versions;
}
