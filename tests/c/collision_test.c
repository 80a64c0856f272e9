// The tree against a loop over every body, on worlds that are hard for it. Both sides use the same exact
// tests, so they must agree to the bit; tests/scene checks those against separate geometry.
#include <float.h>
#include <stdlib.h>

#include "check.h"
#include "retick/collision.h"
#include "scene/collision_index.h"

enum { ROWS = 700, MAX_PAIRS = 3000 };

typedef enum world_kind {
    EVEN,
    MIXED_SIZES,
    CLUSTERS,
    VAST,
    WALLS,
    HEAP,
    LATTICE,
    BROKEN,
    KIND_COUNT
} world_kind;

static float geometry[RT_BODY_LAYER][ROWS];
static uint32_t layers[ROWS], masks[ROWS];
static int32_t rows[ROWS];
static uint64_t random_state = 1;

static double uniform(void) {
    random_state = random_state * 6364136223846793005U + 1442695040888963407U;
    return (double)(random_state >> 11) / 0x1p53;
}

static uint32_t below(uint32_t bound) {
    return (uint32_t)(uniform() * bound);
}

static double coordinate(world_kind kind) {
    switch (kind) {
    case CLUSTERS:
        return below(3) * 1e6 + uniform() * 30;
    case VAST:
        return ldexp(uniform() - 0.5, (int)below(270) - 142);
    case HEAP:
        return below(2);
    case LATTICE:
        return below(40);
    default:
        return uniform() * 100;
    }
}

static double size(world_kind kind) {
    static const double broken[] = {NAN, INFINITY, -1, FLT_MAX, 0};
    switch (kind) {
    case MIXED_SIZES:
        return ldexp(uniform(), (int)below(16) - 10);
    case WALLS:
        return below(8) ? uniform() / 8 : uniform() * 100;
    case LATTICE:
        return below(2);
    case BROKEN:
        return below(40) ? uniform() : broken[below(5)];
    default:
        return uniform() * 2;
    }
}

static rt_collision *build_world(void *memory, world_kind kind, uint32_t count) {
    rt_collision *index = rt_collision_init(memory, ROWS, MAX_PAIRS);
    for (uint32_t row = 0; row < ROWS; row++) {
        for (uint32_t field = 0; field < RT_BODY_LAYER; field++) {
            geometry[field][row] = (float)(field <= RT_BODY_Y ? coordinate(kind) : below(3) ? size(kind) : 0);
        }
        layers[row] = 1U << below(3) * 15;
        masks[row] = below(4) ? RT_ALL_LAYERS : 1;
        rows[row] = (int32_t)(ROWS - count + row);
    }
    for (uint32_t field = 0; field < RT_BODY_LAYER; field++) {
        rt_collision_bind(index, (rt_body_field)field, geometry[field], RT_FLOAT32, 0);
    }
    rt_collision_bind(index, RT_BODY_LAYER, layers, RT_UINT32, 0);
    rt_collision_bind(index, RT_BODY_MASK, masks, RT_UINT32, 0);
    REQUIRE(rt_collision_build(index, rows, count) == RT_OK);
    REQUIRE(index->results.body_count + index->results.skipped_count == count);
    return index;
}

static rt_vec seen_from(const rt_body *body, rt_vec point) {
    return (rt_vec){point.x - body->x, point.y - body->y};
}

static void check_pairs(rt_collision *index) {
    const rt_collision_results *found = &index->results;
    rt_collision_find_pairs(index);
    uint32_t count = 0;
    for (const rt_body *a = index->tree.bodies; a < index->tree.bodies + found->body_count; a++) {
        for (const rt_body *b = a + 1; b < index->tree.bodies + found->body_count; b++) {
            const rt_shape sum = rt_body_grown(a, rt_body_shape(b));
            const rt_vec offset = seen_from(a, (rt_vec){b->x, b->y});
            if ((a->layer & b->mask) && (b->layer & a->mask) &&
                rt_within(fabs(offset.x) - sum.half_width, fabs(offset.y) - sum.half_height, sum.radius)) {
                REQUIRE(count >= MAX_PAIRS ||
                        (found->pair_a[count] == (int32_t)a->row && found->pair_b[count] == (int32_t)b->row));
                count++;
            }
        }
    }
    CHECK_EQ(found->pair_count, count < MAX_PAIRS ? count : MAX_PAIRS);
    CHECK_EQ(found->pairs_truncated, count > MAX_PAIRS);
}

static void check_searches(rt_collision *index, world_kind kind) {
    const rt_collision_results *found = &index->results;
    const rt_vec from = {coordinate(kind), coordinate(kind)};
    const rt_vec to = {below(4) ? coordinate(kind) : from.x, coordinate(kind)};
    const rt_shape mover = {below(2), below(2), below(2)};
    double least_distance = INFINITY;
    double least_fraction = INFINITY;
    uint32_t nearest = 0;
    uint32_t first = 0;
    uint32_t swept = 0;
    for (const rt_body *body = index->tree.bodies; body < index->tree.bodies + found->body_count; body++) {
        if (body->layer == 1) continue;
        rt_vec normal;
        const double distance =
            rt_larger(rt_shape_contact(rt_body_shape(body), seen_from(body, from)).gap, 0);
        const double fraction =
            rt_shape_sweep(rt_body_grown(body, mover), seen_from(body, from),
                           (rt_vec){to.x - from.x, to.y - from.y}, rt_shape_slop(from), &normal);
        nearest = distance < least_distance ? body->row : nearest;
        first = fraction < least_fraction ? body->row : first;
        least_distance = rt_smaller(distance, least_distance);
        least_fraction = rt_smaller(fraction, least_fraction);
        swept += fraction <= 1;
    }
    const bool any = rt_collision_nearest(index, from.x, from.y, INFINITY, ~1U, RT_NO_ENTITY);
    if (CHECK_EQ(any, least_distance < INFINITY) && any) CHECK_EQ(found->hit.row, nearest);
    const bool hit = rt_collision_sweep(index, from.x, from.y, to.x, to.y, mover.half_width,
                                        mover.half_height, mover.radius, ~1U, RT_NO_ENTITY);
    if (CHECK_EQ(hit, swept > 0) && hit) CHECK_EQ(found->hit.row, first);
    CHECK_EQ(rt_collision_sweep_all(index, from.x, from.y, to.x, to.y, mover.half_width, mover.half_height,
                                    mover.radius, ~1U, RT_NO_ENTITY),
             swept);
}

static void agrees_with_a_loop_over_every_body(void) {
    static const uint32_t counts[] = {0, 1, 4, 5, 17, 64, 65, 257, ROWS};
    void *memory = aligned_alloc(16, rt_collision_bytes(ROWS, MAX_PAIRS));
    for (uint32_t round = 0; round < KIND_COUNT * 9 * 3; round++) {
        const world_kind kind = (world_kind)(round % KIND_COUNT);
        rt_collision *index = build_world(memory, kind, counts[round % 9]);
        check_pairs(index);
        for (uint32_t query = 0; query < 30; query++) check_searches(index, kind);
        rt_collision_push_apart(index, 1, 1);
    }
    free(memory);
}

static void refuses_rows_out_of_order_or_range(void) {
    void *memory = aligned_alloc(16, rt_collision_bytes(4, 0));
    rt_collision *index = rt_collision_init(memory, 4, 0);
    CHECK_EQ(rt_collision_build(index, (int32_t[]){0, 3}, 2), RT_OK);
    CHECK_EQ(rt_collision_query(index, 0, 0, 0, 0, 0, RT_ALL_LAYERS), 2);
    CHECK_EQ(rt_collision_build(index, (int32_t[]){1, 1}, 2), RT_ERROR_BAD_ROWS);
    CHECK_EQ(rt_collision_build(index, (int32_t[]){0, 4}, 2), RT_ERROR_BAD_ROWS);
    CHECK_EQ(rt_collision_query(index, 0, 0, 0, 0, 0, RT_ALL_LAYERS), 0);
    CHECK_EQ(rt_collision_bytes(RT_COLLISION_MAX_ROWS + 1, 0), 0);
    free(memory);
}

int main(void) {
    RUN(agrees_with_a_loop_over_every_body);
    RUN(refuses_rows_out_of_order_or_range);
    return check_report();
}
