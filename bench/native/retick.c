/* The scenarios of ecs_bench_suite on the core. Usage: retick SCENARIO [per-entity] */

#define _POSIX_C_SOURCE 200809L // NOLINT(bugprone-reserved-identifier): asks for clock_gettime

#include "timing.h"

#include <retick/game.h>

#define FLOATS(count, values) \
    { .type = RT_FLOAT32, .length = (count), .defaults = (values) }

enum { TRANSFORM, POSITION, ROTATION, VELOCITY, BODY_COMPONENTS };
enum { DATA = KINDS };

static const double identity[16] = {[0] = 1, [5] = 1, [10] = 1, [15] = 1};
static const double unit_x[3] = {1, 0, 0};
static const rt_field_desc matrix = FLOATS(16, identity);
static const rt_field_desc vector = FLOATS(3, unit_x);
static const rt_field_desc one = FLOATS(1, unit_x);
static const rt_field_desc zero = FLOATS(1, NULL);

static bool per_entity;
static rt_record_desc records[KINDS + 1];
static uint32_t capacity;
static rt_world_desc desc;
static void *memory;
static rt_world *world;
static rt_filter *filter;

static void require(bool holds) {
    if (!holds) abort();
}

static void create_world(uint32_t rows, uint32_t component_count) {
    capacity = rows;
    desc = (rt_world_desc){
        .records = records,
        .component_count = component_count,
        .shard_rows = &capacity,
        .shard_count = 1,
        .max_players = 1,
        .window_ticks = 1,
        .input_capacity = 1,
        .scratch_bytes = 20 * rows,
    };
    free(memory);
    memory = calloc(1, (size_t)rt_world_bytes(&desc));
    require(memory != NULL);
    world = rt_world_create(&desc, memory);
}

static void spawn(uint32_t count, const uint32_t *components, uint32_t component_count) {
    if (!per_entity) {
        require(rt_entities_create(world, 0, count) == RT_OK);
        for (uint32_t i = 0; i < component_count; i++)
            require(rt_component_add_all(world, rt_entities_created(world), components[i]) == RT_OK);
        return;
    }
    for (uint32_t made = 0; made < count; made++) {
        const int32_t entity = rt_entity_create(world, 0);
        for (uint32_t i = 0; i < component_count; i++)
            require(rt_component_add(world, entity, components[i]) == RT_OK);
    }
}

static double sum(uint32_t component, uint32_t count) {
    const float *values = rt_column(world, component, 0);
    double total = 0;
    for (uint32_t i = 0; i < count; i++) total += values[i];
    return total;
}

static void insert(void) {
    for (int i = 0; i < BODY_COMPONENTS; i++)
        records[i] = (rt_record_desc){i == TRANSFORM ? &matrix : &vector, 1, 0};
    create_world(ENTITIES, BODY_COMPONENTS);
    spawn(ENTITIES, (const uint32_t[]){TRANSFORM, POSITION, ROTATION, VELOCITY}, BODY_COMPONENTS);
}

static double check_insert(void) {
    return sum(TRANSFORM, 16 * ENTITIES) + sum(POSITION, 3 * ENTITIES) + sum(ROTATION, 3 * ENTITIES) +
           sum(VELOCITY, 3 * ENTITIES);
}

static void iterate(void) {
    float(*position)[3] = rt_column(world, POSITION, 0);
    float(*velocity)[3] = rt_column(world, VELOCITY, 0);
    RT_EACH_ROW(rt_filter_rows(world, filter), entity) {
        for (int axis = 0; axis < 3; axis++) position[entity][axis] += velocity[entity][axis];
    }
}

static double check_iterate(void) {
    memset(rt_column(world, POSITION, 0), 0, ENTITIES * sizeof(float[3]));
    iterate();
    return sum(POSITION, 3 * ENTITIES);
}

static void fragmented(void) {
    float *data = rt_column(world, DATA, 0);
    RT_EACH_ROW(rt_filter_rows(world, filter), entity) data[entity] *= 2;
}

static double check_fragmented(void) {
    float *data = rt_column(world, DATA, 0);
    for (int i = 0; i < KINDS * KIND_SIZE; i++) data[i] = 1;
    fragmented();
    return sum(DATA, KINDS * KIND_SIZE);
}

static uint32_t held_at_peak;

static void add_remove(void) {
    const rt_rows *rows = rt_filter_rows(world, filter);
    if (per_entity) {
        RT_EACH_ROW(rows, entity) rt_component_add(world, entity, 1);
    } else {
        rt_component_add_all(world, rows, 1);
    }
    held_at_peak = rt_component_extent(world, 1, 0).count * rt_component_has(world, ENTITIES - 1, 1);
    if (per_entity) {
        RT_EACH_ROW(rows, entity) rt_component_remove(world, entity, 1);
    } else {
        rt_component_remove_all(world, rows, 1);
    }
}

static double check_add_remove(void) {
    return held_at_peak -
           rt_filter_rows(world, rt_filter_create(world, (const uint32_t[]){1}, 1, 0))->row_count;
}

int main(int argc, char **argv) {
    require(argc > 1);
    per_entity = argc > 2;
    if (strcmp(argv[1], "insert") == 0) {
        measure(insert, check_insert);
    } else if (strcmp(argv[1], "iterate") == 0) {
        insert();
        filter = rt_filter_create(world, (const uint32_t[]){POSITION, VELOCITY}, 2, 0);
        measure(iterate, check_iterate);
    } else if (strcmp(argv[1], "fragmented") == 0) {
        for (int i = 0; i <= DATA; i++) records[i] = (rt_record_desc){&one, 1, 0};
        create_world(KINDS * KIND_SIZE, KINDS + 1);
        for (uint32_t kind = 0; kind < KINDS; kind++) spawn(KIND_SIZE, (const uint32_t[]){kind, DATA}, 2);
        filter = rt_filter_create(world, (const uint32_t[]){DATA}, 1, 0);
        measure(fragmented, check_fragmented);
    } else {
        records[0] = records[1] = (rt_record_desc){&zero, 1, 0};
        create_world(ENTITIES, 2);
        spawn(ENTITIES, (const uint32_t[]){0}, 1);
        filter = rt_filter_create(world, (const uint32_t[]){0}, 1, 0);
        measure(add_remove, check_add_remove);
    }
    return 0;
}
