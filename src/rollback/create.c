#include "history.h"
#include "input_log.h"
#include "ledger.h"
#include "state_format.h"
#include "world/description.h"

static uint64_t total_bytes(const rt_world_desc *desc) {
    const rt_layout layout = rt_layout_measure(desc);
    const uint64_t alignment = RT_CACHE_LINE_BYTES;
    return alignment + layout.world_bytes + rt_history_bytes(desc, &layout) + rt_input_log_bytes(desc) +
           rt_ledger_bytes(desc) + rt_padded(rt_state_max_bytes(desc, &layout)) + desc->scratch_bytes;
}

double rt_world_bytes(const rt_world_desc *desc) {
    return rt_description_valid(desc) ? (double)total_bytes(desc) : 0;
}

rt_world *rt_world_create(const rt_world_desc *desc, void *memory) {
    if (!rt_description_valid(desc) || total_bytes(desc) > INT32_MAX) return NULL;
    uint8_t *start = memory;
    const size_t misalignment = (size_t)(rt_padded((uintptr_t)start) - (uintptr_t)start);
    rt_world *world = rt_layout_build(desc, (rt_bump){start + misalignment, start + total_bytes(desc)});
    rt_history_create(world);
    rt_input_log_create(world);
    rt_ledger_create(world);
    const rt_layout layout = rt_layout_measure(desc);
    world->state_buffer_bytes = (uint32_t)rt_state_max_bytes(desc, &layout);
    world->state_buffer = rt_scratch_alloc(world, world->state_buffer_bytes);
    /* The sizes above are generous; what a game may take must not depend on by how much. */
    world->memory.end = world->memory.next + desc->scratch_bytes;
    return world;
}
