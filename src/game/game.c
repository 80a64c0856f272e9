#include "world/arena.h"

#include <retick/game.h>

#ifndef __wasm__
#include <setjmp.h>
#endif

rt_game *rt_game_reserve(rt_world *world, const rt_schema *schema, double fps) {
    rt_game_base *base = rt_scratch_alloc(world, schema->game_bytes);
    if (base == NULL) return NULL;
    base->world = world;
    base->fps = fps;
    base->max_entities = world->row_count;
    base->max_players = world->desc->max_players;
    return (rt_game *)base;
}

void rt_fail_with(rt_game *game, rt_error error, const char *attempt) {
    rt_game_base *base = (rt_game_base *)game;
    base->error = error;
    size_t length = 0;
    for (; length < RT_FAILURE_BYTES - 1 && attempt[length] != '\0'; length++)
        base->failure[length] = attempt[length];
    base->failure[length] = '\0';
#ifndef __wasm__
    if (base->escape != NULL) longjmp(*(jmp_buf *)base->escape, 1);
#endif
    __builtin_trap();
}

static void *allocated(rt_game *game, void *memory, rt_error error) {
    if (memory == NULL) rt_fail_with(game, error, "Cannot reserve memory");
    return memory;
}

void *rt_game_scratch(rt_game *game, size_t bytes) {
    void *memory = bytes > INT32_MAX ? NULL : rt_scratch_alloc(rt_world_of(game), (uint32_t)bytes);
    return allocated(game, memory, RT_ERROR_SCRATCH_FULL);
}

void *rt_game_state(rt_game *game, size_t bytes) {
    rt_world *world = rt_world_of(game);
    if (world->stage != RT_IN_SETUP)
        rt_fail(game, "State can be reserved only in a system's create or in setup");
    return allocated(game, bytes > INT32_MAX ? NULL : rt_state_alloc(world, (uint32_t)bytes),
                     RT_ERROR_STATE_FULL);
}

rt_filter *rt_game_filter(rt_game *game, const uint32_t *terms, uint32_t include_count,
                          uint32_t exclude_count) {
    return allocated(game, rt_filter_create(rt_world_of(game), terms, include_count, exclude_count),
                     RT_ERROR_SCRATCH_FULL);
}

int32_t rt_spawn(rt_game *game) {
    const int32_t entity = rt_entity_create(rt_world_of(game), 0);
    if (entity < 0) rt_fail_with(game, (rt_error)-entity, "Cannot create an entity");
    return entity;
}

bool rt_despawn(rt_game *game, int32_t entity) {
    if (!rt_entity_alive(rt_world_of(game), entity)) return false;
    rt_require(game, rt_entity_remove(rt_world_of(game), entity), "Cannot remove an entity");
    return true;
}

rt_input_walk rt_walk_inputs(rt_game *game, uint32_t type) {
    return (rt_input_walk){rt_world_of(game), type, 0, rt_inputs_collect(rt_world_of(game), type)};
}

const void *rt_walk_next_input(rt_input_walk *walk, uint32_t *slot, uint32_t *seq, uint8_t *whole) {
    if (walk->index == walk->count) return NULL;
    const rt_input *input = &rt_inputs_found(walk->world)[walk->index++];
    /* A nested loop has put its own inputs there. */
    if (input->type != walk->type) rt_inputs_collect(walk->world, walk->type);
    *slot = input->slot;
    *seq = input->seq;
    const rt_record_desc *desc = &walk->world->desc->inputs[walk->type];
    if (input->payload_bytes == rt_record_bytes(desc)) return input->payload;
    rt_input_expand(desc, input->payload, input->payload_bytes, whole);
    return whole;
}
