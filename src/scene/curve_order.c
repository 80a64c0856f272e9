// Orders bodies along a Hilbert curve. The order decides how fast the queries are, and never what they
// answer.
#include "shapes.h"
#include "sort.h"
#include "tree.h"

enum {
    AXIS_BITS = 12,
    // Bodies that share a place on the curve get a finer curve of their own once there are more than this.
    CROWD = 8,
    // About this many bodies are measured to learn the usual size.
    SIZE_SAMPLES = 256,
    // rt_float_key rises by this much when a value doubles.
    DOUBLING = 1 << 23,
};

// Unlike bodies are kept apart, or a few walls and giants would stretch the bounds of every node they are in.
enum { ORDINARY, GIANT, WIDE, TALL, KIND_COUNT };

// An entry takes an orientation and four bits of each axis to eight bits of the curve and the next
// orientation.
void rt_curve_fill_table(uint16_t *table) {
    for (uint32_t entry = 0; entry < RT_CURVE_TABLE_SIZE; entry++) {
        uint32_t swapped = (entry >> 8) & 1;
        uint32_t mirrored = entry >> 9;
        uint32_t steps = 0;
        for (uint32_t bit = 4; bit-- > 0;) {
            const uint32_t x = ((entry >> (swapped ? bit : bit + 4)) & 1) ^ mirrored;
            const uint32_t y = ((entry >> (swapped ? bit + 4 : bit)) & 1) ^ mirrored;
            steps = steps << 2 | ((3 * x) ^ y);
            swapped ^= y ^ 1;
            mirrored ^= x & (y ^ 1);
        }
        table[entry] = (uint16_t)(mirrored << 9 | swapped << 8 | steps);
    }
}

static uint32_t place_on_curve(const uint16_t *table, uint32_t x, uint32_t y) {
    uint32_t place = 0;
    uint32_t entry = 0;
    for (uint32_t shift = AXIS_BITS; shift > 0;) {
        shift -= 4;
        entry = table[(entry & 0x300) | ((x >> shift) & 15) << 4 | ((y >> shift) & 15)];
        place = place << 8 | (entry & 0xFF);
    }
    return place;
}

// Sorts bodies on a curve that just covers their centres, and whose cells are `aspect` times as wide as tall.
// Each nested call narrows the extent at least 8 times, which the range of a float allows 93 of.
// NOLINTNEXTLINE(misc-no-recursion)
static void order_run(rt_tree *tree, uint64_t *items, uint32_t count, double aspect) {
    rt_f32x4 extremes = rt_splat(INFINITY);
    for (uint32_t i = 0; i < count; i++) {
        const rt_body *body = &tree->bodies[(uint32_t)items[i]];
        extremes = rt_lanes_min(extremes, (rt_f32x4){body->x, body->y, -body->x, -body->y});
    }
    const rt_vec low = {extremes[0], extremes[1]};
    const double extent = rt_larger((-extremes[2] - low.x) / aspect, -extremes[3] - low.y);
    if (!(extent > 0)) {
        return;
    }
    const double scale_y = ((1 << AXIS_BITS) - 1) / extent;
    const double scale_x = scale_y / aspect;
    const uint32_t wanted_bits = rt_bit_width(count) + 2;
    const uint32_t key_bits = wanted_bits < 2 * AXIS_BITS ? wanted_bits : 2 * AXIS_BITS;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t number = (uint32_t)items[i];
        const int32_t x = (int32_t)((tree->bodies[number].x - low.x) * scale_x);
        const int32_t y = (int32_t)((tree->bodies[number].y - low.y) * scale_y);
        const uint64_t key =
            place_on_curve(tree->curve, (uint32_t)x, (uint32_t)y) >> (2 * AXIS_BITS - key_bits);
        items[i] = key << 32 | number;
    }
    rt_sort_items(items, tree->spare_items, count, 32, key_bits);
    for (uint32_t start = 0; start + CROWD < count;) {
        uint32_t end = start + 1;
        if (items[start + CROWD] >> 32 == items[start] >> 32) {
            while (end < count && items[end] >> 32 == items[start] >> 32) {
                end++;
            }
            order_run(tree, items + start, end - start, aspect);
        }
        start = end;
    }
}

static int32_t log_width(const rt_body *body) {
    return (int32_t)rt_float_key(body->half_width + body->radius);
}
static int32_t log_height(const rt_body *body) {
    return (int32_t)rt_float_key(body->half_height + body->radius);
}

void rt_curve_order_bodies(rt_tree *tree) {
    const uint32_t count = tree->count;
    if (count == 0) return;
    int64_t log_width_sum = 0;
    int64_t samples = 0;
    for (uint32_t number = 0; number < count; number += (count / SIZE_SAMPLES) | 1, samples++) {
        log_width_sum += log_width(&tree->bodies[number]);
    }
    const int64_t giant_log_width = log_width_sum / samples + (int64_t)4 * DOUBLING;
    uint32_t members[KIND_COUNT] = {0};
    int64_t log_aspect_sums[KIND_COUNT] = {0};
    for (uint32_t number = 0; number < count; number++) {
        const rt_body *body = &tree->bodies[number];
        const int32_t log_aspect = log_width(body) - log_height(body);
        uint64_t kind = log_width(body) > giant_log_width ? GIANT : ORDINARY;
        kind = log_aspect > 3 * DOUBLING ? WIDE : log_aspect < -3 * DOUBLING ? TALL : kind;
        if (kind != ORDINARY) {
            const int32_t limit = 16 * DOUBLING;
            members[kind]++;
            log_aspect_sums[kind] += log_aspect > limit ? limit : log_aspect < -limit ? -limit : log_aspect;
        }
        tree->items[number] = kind << 32 | number;
    }
    members[ORDINARY] = count - members[GIANT] - members[WIDE] - members[TALL];
    if (members[ORDINARY] < count) {
        rt_sort_items(tree->items, tree->spare_items, count, 32, 2);
    }
    uint64_t *items = tree->items;
    for (uint32_t kind = 0; kind < KIND_COUNT; items += members[kind++]) {
        if (members[kind] > CROWD) {
            const int32_t doublings = (int32_t)(log_aspect_sums[kind] / members[kind] / DOUBLING);
            order_run(tree, items, members[kind], doublings < 0 ? 1.0 / (1 << -doublings) : 1 << doublings);
        }
    }
}
