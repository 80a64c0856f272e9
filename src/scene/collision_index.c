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
    rt_tree_lay_out(&index->tree, &cursor, max_rows, max_rows > max_pairs ? max_rows : max_pairs);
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
    rt_tree_build(&index->tree, 0);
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

rt_error rt_collision_build(rt_collision *index, const int32_t *rows, uint32_t count) {
    rt_collision_results *results = &index->results;
    results->body_count = 0;
    results->skipped_count = 0;
    results->pair_count = 0;
    results->pairs_truncated = 0;
    rt_tree_build(&index->tree, 0);
    uint32_t body_count = 0;
    for (uint32_t i = 0, lowest_allowed = 0; i < count; i++) {
        const uint32_t row = (uint32_t)rows[i];
        if (row < lowest_allowed || row >= index->max_rows) return RT_ERROR_BAD_ROWS;
        lowest_allowed = row + 1;
        body_count += read_body(index->columns, row, &index->tree.bodies[body_count]);
    }
    results->body_count = body_count;
    results->skipped_count = count - body_count;
    rt_tree_build(&index->tree, body_count);
    return RT_OK;
}
