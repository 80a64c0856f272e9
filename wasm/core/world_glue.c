/* What the bindings need beyond the public headers. */

#include <retick/components.h>
#include <retick/entities.h>
#include <retick/state.h>

/* JavaScript cannot receive a struct. */
RT_EXPORT uint32_t rt_component_extent_rows(const rt_world *world, uint32_t component, uint32_t shard) {
    return rt_component_extent(world, component, shard).count;
}

/* Returning 64 bits would make JavaScript allocate a bigint. */
RT_EXPORT void rt_state_hash_to(rt_world *world, uint32_t tick, uint64_t *out) {
    *out = rt_state_hash(world, tick);
}

RT_EXPORT uint32_t rt_entity_handle_word(const rt_world *world, int32_t entity, bool high) {
    return (uint32_t)(rt_entity_handle(world, entity) >> (high ? 32 : 0));
}

RT_EXPORT int32_t rt_entity_resolve_words(const rt_world *world, uint32_t low, uint32_t high) {
    return rt_entity_resolve(world, (rt_handle)high << 32 | low);
}
