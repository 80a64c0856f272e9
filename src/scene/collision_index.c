#include "collision_index.h"

#include <float.h>

#include "carve.h"
#include "numbers.h"

enum { CACHE_LINE = 64 };

static size_t lay_out(rt_collision *index, uintptr_t start, uint32_t max_rows, uint32_t max_pairs) {
    uintptr_t cursor = start;
    rt_collision_results *results = &index->results;
    // Whole cache lines, so that in aligned memory no body straddles two.
    rt_carve(&cursor, sizeof *index / CACHE_LINE + 1, CACHE_LINE);
    index->bodies = rt_carve(&cursor, max_rows, sizeof(rt_body));
    index->leaf_bodies = rt_carve(&cursor, max_rows + 3, sizeof(rt_body));
    // A third as many nodes as bodies, and one that is part empty on each level.
    index->levels[0] = rt_carve(&cursor, max_rows / 3 + RT_TREE_MAX_LEVELS, sizeof(rt_node));
    index->items = rt_carve(&cursor, max_rows, sizeof(uint64_t));
    index->spare_items = rt_carve(&cursor, max_rows > max_pairs ? max_rows : max_pairs, sizeof(uint64_t));
    index->pairs = rt_carve(&cursor, max_pairs, sizeof(uint64_t));
    index->overlaps = rt_carve(&cursor, max_pairs, sizeof(rt_overlap));
    results->rows = rt_carve(&cursor, max_rows, sizeof(uint32_t));
    results->fractions = rt_carve(&cursor, max_rows, sizeof(float));
    results->pair_a = rt_carve(&cursor, max_pairs, sizeof(uint32_t));
    results->pair_b = rt_carve(&cursor, max_pairs, sizeof(uint32_t));
    results->normal_x = rt_carve(&cursor, max_pairs, sizeof(float));
    results->normal_y = rt_carve(&cursor, max_pairs, sizeof(float));
    results->depth = rt_carve(&cursor, max_pairs, sizeof(float));
    return cursor - start;
}

size_t rt_collision_bytes(uint32_t max_rows, uint32_t max_pairs) {
    if (max_rows > RT_COLLISION_MAX_ROWS || max_pairs > RT_COLLISION_MAX_PAIRS) {
        return 0;
    }
    rt_collision measured;
    return lay_out(&measured, 0, max_rows, max_pairs);
}

rt_collision *rt_collision_init(void *memory, uint32_t max_rows, uint32_t max_pairs) {
    rt_collision *index = memory;
    *index = (rt_collision){.max_rows = max_rows, .max_pairs = max_pairs};
    lay_out(index, (uintptr_t)memory, max_rows, max_pairs);
    index->columns[RT_BODY_LAYER].constant = 1;
    index->columns[RT_BODY_MASK].constant = RT_ALL_LAYERS;
    index->columns[RT_BODY_INVERSE_MASS].constant = 1;
    index->levels[0][0] = (rt_node){0};
    rt_curve_fill_table(index->curve);
    return index;
}

void rt_collision_bind(rt_collision *index, rt_body_field field, void *data, rt_type type, double constant) {
    if ((uint32_t)field < RT_BODY_FIELD_COUNT) {
        index->columns[field] = (rt_number_column){data, type, constant};
    }
}

const rt_collision_results *rt_collision_results_of(const rt_collision *index) {
    return &index->results;
}

// Signed columns wrap, so that -1 is every layer. What is no 32-bit integer is no layer.
static uint32_t layer_bits(double value) {
    return fabs(value) <= UINT32_MAX ? (uint32_t)(int64_t)value : 0;
}

static bool is_size(float value) {
    return value >= 0 && value <= FLT_MAX;
}

static bool read_body(const rt_number_column *columns, uint32_t row, rt_body *body) {
    body->x = (float)rt_number_read(&columns[RT_BODY_X], row);
    body->y = (float)rt_number_read(&columns[RT_BODY_Y], row);
    body->half_width = (float)rt_number_read(&columns[RT_BODY_HALF_WIDTH], row);
    body->half_height = (float)rt_number_read(&columns[RT_BODY_HALF_HEIGHT], row);
    body->radius = (float)rt_number_read(&columns[RT_BODY_RADIUS], row);
    body->row = row;
    body->layer = layer_bits(rt_number_read(&columns[RT_BODY_LAYER], row));
    body->mask = layer_bits(rt_number_read(&columns[RT_BODY_MASK], row));
    return is_size(fabsf(body->x)) && is_size(fabsf(body->y)) && is_size(body->half_width) &&
           is_size(body->half_height) && is_size(body->radius);
}

// A loop of its own, short enough for the processor to wait on many of its cache misses at once.
static void gather_bodies(rt_collision *index) {
    const uint32_t count = index->results.body_count;
    const uint64_t *order = index->items;
    const rt_body *bodies = index->bodies;
    rt_body *leaf_bodies = index->leaf_bodies;
    for (uint32_t place = 0; place < count; place++) leaf_bodies[place] = bodies[(uint32_t)order[place]];
    // A missing body takes the bounds of the last, so that it does not widen the parent's.
    for (uint32_t place = count; place % 4 > 0; place++) {
        leaf_bodies[place] = leaf_bodies[count - 1];
        leaf_bodies[place].layer = 0;
    }
}

static void bound_leaf(rt_node *node, const rt_body *bodies) {
    rt_f32x4 x = {0};
    rt_f32x4 y = {0};
    rt_f32x4 reach_x = {0};
    rt_f32x4 reach_y = {0};
    for (uint32_t lane = 0; lane < 4; lane++) {
        x[lane] = bodies[lane].x;
        y[lane] = bodies[lane].y;
        reach_x[lane] = bodies[lane].half_width + bodies[lane].radius;
        reach_y[lane] = bodies[lane].half_height + bodies[lane].radius;
        node->layers[lane] = (int32_t)bodies[lane].layer;
        node->masks[lane] = (int32_t)bodies[lane].mask;
    }
    // Outweighs the rounding of these sums, so that the bounds never cut off what the exact tests would find.
    const float slack = 2 * FLT_EPSILON;
    reach_x += (rt_lanes_abs(x) * slack) + (reach_x * slack);
    reach_y += (rt_lanes_abs(y) * slack) + (reach_y * slack);
    node->min_x = x - reach_x;
    node->min_y = y - reach_y;
    node->max_x = x + reach_x;
    node->max_y = y + reach_y;
}

static float lowest(rt_f32x4 lanes) {
    const rt_f32x4 halves = rt_lanes_min(lanes, __builtin_shufflevector(lanes, lanes, 2, 3, 0, 1));
    return rt_lanes_min(halves, __builtin_shufflevector(halves, halves, 1, 0, 3, 2))[0];
}

static int32_t all_bits(rt_i32x4 lanes) {
    return lanes[0] | lanes[1] | lanes[2] | lanes[3];
}

static void fill_parents(rt_node *parents, const rt_node *children, uint32_t child_count) {
    for (uint32_t place = 0; place < ((child_count + 3) & ~3U); place++) {
        const rt_node *child = &children[place < child_count ? place : child_count - 1];
        rt_node *parent = &parents[place / 4];
        const uint32_t lane = place % 4;
        parent->min_x[lane] = lowest(child->min_x);
        parent->min_y[lane] = lowest(child->min_y);
        parent->max_x[lane] = -lowest(-child->max_x);
        parent->max_y[lane] = -lowest(-child->max_y);
        parent->layers[lane] = place < child_count ? all_bits(child->layers) : 0;
        parent->masks[lane] = all_bits(child->masks);
    }
}

static void build_tree(rt_collision *index) {
    const uint32_t body_count = index->results.body_count;
    rt_curve_order_bodies(index);
    gather_bodies(index);
    uint32_t node_count = (body_count + 3) / 4;
    for (uint32_t leaf = 0; leaf < node_count; leaf++) {
        bound_leaf(&index->levels[0][leaf], &index->leaf_bodies[(size_t)leaf * 4]);
    }
    for (; node_count > 1; node_count = (node_count + 3) / 4) {
        rt_node *children = index->levels[index->root_level++];
        index->levels[index->root_level] = children + node_count;
        fill_parents(children + node_count, children, node_count);
    }
}

rt_error rt_collision_build(rt_collision *index, const int32_t *rows, uint32_t count) {
    rt_collision_results *results = &index->results;
    results->body_count = 0;
    results->skipped_count = 0;
    results->pair_count = 0;
    results->pairs_truncated = 0;
    index->root_level = 0;
    index->levels[0][0] = (rt_node){0};
    uint32_t body_count = 0;
    for (uint32_t i = 0, lowest_allowed = 0; i < count; i++) {
        const uint32_t row = (uint32_t)rows[i];
        if (row < lowest_allowed || row >= index->max_rows) return RT_ERROR_BAD_ROWS;
        lowest_allowed = row + 1;
        body_count += read_body(index->columns, row, &index->bodies[body_count]);
    }
    results->body_count = body_count;
    results->skipped_count = count - body_count;
    build_tree(index);
    return RT_OK;
}
