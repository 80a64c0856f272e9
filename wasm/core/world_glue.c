/* What the bindings need beyond the public headers, and the struct layouts that they rely on. */

#include <retick/components.h>
#include <retick/entities.h>
#include <retick/inputs.h>
#include <retick/relations.h>
#include <retick/signals.h>
#include <retick/state.h>
#include <retick/tracking.h>
#include <stddef.h>

/* JavaScript cannot receive a struct. */
uint32_t rt_component_extent_rows(const rt_world *world, uint32_t component, uint32_t shard) {
    return rt_component_extent(world, component, shard).count;
}

/* Returning 64 bits would make JavaScript allocate a bigint. */
void rt_state_hash_to(rt_world *world, uint32_t tick, uint64_t *out) {
    *out = rt_state_hash(world, tick);
}

uint32_t rt_entity_handle_word(const rt_world *world, int32_t entity, bool high) {
    return (uint32_t)(rt_entity_handle(world, entity) >> (high ? 32 : 0));
}

int32_t rt_entity_resolve_words(const rt_world *world, uint32_t low, uint32_t high) {
    return rt_entity_resolve(world, (rt_handle)high << 32 | low);
}

#ifdef __wasm32__
_Static_assert(sizeof(rt_field_desc) == 32 && offsetof(rt_field_desc, defaults) == 28, "description.ts");
_Static_assert(sizeof(rt_record_desc) == 12, "description.ts");
_Static_assert(sizeof(rt_world_desc) == 88 && offsetof(rt_world_desc, records) == 24, "description.ts");
_Static_assert(sizeof(rt_signal_desc) == 8, "description.ts");
_Static_assert(offsetof(rt_rows, row_count) == 8, "filter.ts");
_Static_assert(offsetof(rt_changes, counts) == 12, "cursor.ts");
_Static_assert(offsetof(rt_relation, pair_count) == 12, "relation.ts");
_Static_assert(sizeof(rt_input) == 20, "input-log.ts");
_Static_assert(offsetof(rt_event, late) == 14 && offsetof(rt_event, payload) == 24, "ledger.ts");
_Static_assert(sizeof(rt_plane_info) == 24, "state.ts");
#endif
