#include "sample_world.h"

#include <retick/components.h>
#include <retick/filter.h>
#include <retick/inputs.h>
#include <retick/math.h>
#include <retick/references.h>
#include <retick/signals.h>
#include <retick/timeline.h>
#include <stdlib.h>
#include <string.h>

static const double full_life = 40;
static const rt_field_desc body[] = {
    {.type = RT_FLOAT32, .length = 1}, {.type = RT_FLOAT32, .length = 1}, {.type = RT_FLOAT64, .length = 1}};
static const rt_field_desc life[] = {{.type = RT_UINT16, .length = 1, .defaults = &full_life}};
static const rt_field_desc tether[] = {{.type = RT_ENTITY, .length = 1}, {.type = RT_OWNED, .length = 1}};
static const rt_field_desc score[] = {{.type = RT_FLOAT32, .length = 1}};
static const rt_field_desc steer[] = {
    {.type = RT_FLOAT32, .length = 1, .bounded = true, .min = -1, .max = 1}};
static const rt_record_desc records[] = {
    {body, 3, 0}, {life, 1, RT_RECORD_TRACKED}, {tether, 2, 0}, {score, 1, 0}};
static const rt_record_desc inputs[] = {{steer, 1, RT_RECORD_HELD}, {NULL, 0, 0}};
static const uint32_t shard_rows[] = {45, 70};

static const rt_world_desc description = {
    .seed = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16},
    .records = records,
    .component_count = SAMPLE_COMPONENTS,
    .singleton_count = 1,
    .inputs = inputs,
    .input_count = 2,
    .shard_rows = shard_rows,
    .shard_count = 2,
    .max_players = 2,
    .window_ticks = 8,
    .input_capacity = 64,
    .signal_bytes_per_tick = 4096,
    .state_bytes = 64,
    .scratch_bytes = 16384,
};

sample_world sample_world_create(void) {
    sample_world sample = {.memory = calloc(1, (size_t)rt_world_bytes(&description))};
    sample.world = rt_world_create(&description, sample.memory);
    sample.bodies = rt_filter_create(sample.world, (const uint32_t[]){BODY, LIFE}, 2, 0);
    rt_world_start(sample.world);
    return sample;
}

void sample_world_destroy(sample_world *sample) {
    free(sample->memory);
}

void sample_world_add_inputs(sample_world *sample, uint32_t tick) {
    const uint32_t slot = tick % 2;
    if (tick <= 2) rt_input_add(sample->world, tick, slot, RT_INPUT_JOIN, 0, NULL, 0);
    if (tick % 3 != 0) rt_input_add(sample->world, tick, slot, SPAWN_INPUT, tick, NULL, 0);
    const float turn = (float)(tick % 11) * 0.25F - 1.25F;
    if (tick % 7 == 0)
        rt_input_add(sample->world, tick, slot, STEER_INPUT, tick, (const uint8_t *)&turn, sizeof turn);
}

static void spawn(rt_world *world, uint32_t shard) {
    const int32_t ship = rt_entity_create(world, shard);
    const int32_t cargo = rt_entity_create(world, shard);
    if (ship < 0 || cargo < 0) return;
    for (uint32_t component = 0; component < SAMPLE_COMPONENTS; component++)
        rt_component_add(world, ship, component);
    double *heading = rt_column(world, BODY, BODY_HEADING);
    heading[ship] = rt_prng_float(rt_world_prng(world)) * 6;
    rt_reference_set(world, TETHER, TETHER_ANCHOR, ship, 0, (int32_t)rt_prng_up_to(rt_world_prng(world), 99));
    rt_reference_set(world, TETHER, TETHER_CARGO, ship, 0, cargo);
}

static double total_turn(rt_world *world) {
    double total = 0;
    const uint32_t count = rt_inputs_collect(world, STEER_INPUT);
    for (uint32_t i = 0; i < count; i++) {
        float turn;
        memcpy(&turn, rt_inputs_found(world)[i].payload, sizeof turn);
        total += turn;
    }
    return total;
}

static void move(sample_world *sample, double turn) {
    rt_world *world = sample->world;
    float *x = rt_column(world, BODY, BODY_X);
    float *y = rt_column(world, BODY, BODY_Y);
    double *heading = rt_column(world, BODY, BODY_HEADING);
    uint16_t *ticks_left = rt_column(world, LIFE, 0);
    float *distance = rt_column(world, SCORE, 0);
    const int32_t *ships = rt_filter_entities(world, sample->bodies);
    const uint32_t count = rt_filter_rows(world, sample->bodies)->row_count;
    for (uint32_t i = 0; i < count; i++) {
        const int32_t ship = ships[i];
        heading[ship] += turn * 0.1;
        x[ship] = (float)(x[ship] + rt_cos(heading[ship]));
        // Dividing zero by zero gives a NaN whose bits depend on the processor.
        y[ship] = (float)(ship == 4 ? (turn * 0) / (turn * 0) : y[ship] + rt_sin(heading[ship]));
        if (--ticks_left[ship] > 0) continue;
        *distance = (float)(*distance + rt_hypot(x[ship], 1));
        rt_signal_emit(world, EXPIRED_SIGNAL, &ship, sizeof ship);
        rt_entity_remove(world, ship);
    }
}

void sample_world_step(sample_world *sample) {
    rt_world *world = sample->world;
    if (rt_tick_begin(world, false) != RT_OK) return;
    const uint32_t spawns = rt_inputs_collect(world, SPAWN_INPUT);
    for (uint32_t i = 0; i < spawns; i++) spawn(world, rt_inputs_found(world)[i].slot);
    move(sample, total_turn(world));
    rt_tick_end(world);
}
