// Region, nearest and swept queries: each walks the tree from the root, and tests exactly at the leaves.
#include <float.h>

#include "collision_index.h"
#include "numbers.h"
#include "sort.h"

typedef struct region_walk {
    rt_f32x4 box[4];
    rt_collision *index;
    int32_t mask;
    uint32_t count;
} region_walk;

// NOLINTNEXTLINE(misc-no-recursion): as deep as the tree.
static void walk_region(region_walk *walk, uint32_t level, uint32_t number) {
    const rt_node *node = &walk->index->tree.levels[level][number];
    uint32_t lanes = rt_children_in(node, walk->box, walk->mask);
    for (; lanes; lanes &= lanes - 1) {
        const uint32_t child = number * 4 + (uint32_t)__builtin_ctz(lanes);
        if (level > 0) {
            walk_region(walk, level - 1, child);
        } else {
            walk->index->tree.items[walk->count++] =
                (uint64_t)walk->index->tree.leaf_bodies[child].row << 32 | child;
        }
    }
}

uint32_t rt_collision_candidates(rt_collision *index, const rt_region *region) {
    region_walk walk = {
        .box = {rt_splat((float)(region->min_x - region->radius)),
                rt_splat((float)(region->min_y - region->radius)),
                rt_splat((float)(region->max_x + region->radius)),
                rt_splat((float)(region->max_y + region->radius))},
        .index = index,
        .mask = (int32_t)region->mask,
    };
    walk_region(&walk, index->tree.root_level, 0);
    rt_sort_items(index->tree.items, index->tree.spare_items, walk.count, 32, rt_collision_row_bits(index));
    return walk.count;
}

// How far apart two intervals are, or 0 where they meet.
static double gap_between(double min_a, double max_a, double min_b, double max_b) {
    return rt_larger(rt_larger(min_a - max_b, min_b - max_a), 0);
}

uint32_t rt_collision_query(rt_collision *index, double min_x, double min_y, double max_x, double max_y,
                            double radius, uint32_t mask) {
    if (!(min_x <= max_x && min_y <= max_y && radius >= 0)) {
        return 0;
    }
    const uint32_t candidates =
        rt_collision_candidates(index, &(rt_region){min_x, min_y, max_x, max_y, radius, mask});
    uint32_t count = 0;
    for (uint32_t i = 0; i < candidates; i++) {
        const rt_body *body = &index->tree.leaf_bodies[(uint32_t)index->tree.items[i]];
        const rt_shape shape = rt_body_shape(body);
        index->results.rows[count] = (int32_t)body->row;
        count +=
            rt_within(gap_between(min_x, max_x, body->x - shape.half_width, body->x + shape.half_width),
                      gap_between(min_y, max_y, body->y - shape.half_height, body->y + shape.half_height),
                      radius + shape.radius);
    }
    return count;
}

typedef enum search_kind { NEAREST, FIRST_SWEPT, ALL_SWEPT } search_kind;

// A search for the lowest cost: a distance from a point, or a fraction of a path.
typedef struct search_walk {
    rt_collision *index;
    search_kind kind;
    rt_vec from, path;
    rt_shape mover;
    rt_vec slop;
    uint32_t mask;
    int32_t ignored_row;
    uint32_t count;
    double best_cost;
    uint32_t best_row;
    rt_vec best_normal;
} search_walk;

static rt_span clip_to_slab(rt_span span, double low, double high, double path) {
    if (path == 0) {
        return low <= 0 && high >= 0 ? span : (rt_span){INFINITY, 0};
    }
    return (rt_span){rt_larger(span.enter, (path > 0 ? low : high) / path),
                     rt_smaller(span.exit, (path > 0 ? high : low) / path)};
}

// No body under this child costs less. NaN where none can be reached at all.
static double least_cost(const search_walk *search, const rt_node *node, uint32_t lane) {
    if (!((uint32_t)node->layers[lane] & search->mask)) {
        return NAN;
    }
    const double reach_x = search->mover.half_width + search->mover.radius;
    const double reach_y = search->mover.half_height + search->mover.radius;
    const rt_vec low = {node->min_x[lane] - search->from.x - reach_x,
                        node->min_y[lane] - search->from.y - reach_y};
    const rt_vec high = {node->max_x[lane] - search->from.x + reach_x,
                         node->max_y[lane] - search->from.y + reach_y};
    const double rounding = 1 - 8 * DBL_EPSILON;
    if (search->kind == NEAREST) {
        const rt_vec gap = {gap_between(low.x, high.x, 0, 0), gap_between(low.y, high.y, 0, 0)};
        return sqrt(gap.x * gap.x + gap.y * gap.y) * rounding;
    }
    rt_span span = clip_to_slab((rt_span){0, 1}, low.x, high.x, search->path.x);
    span = clip_to_slab(span, low.y, high.y, search->path.y);
    return span.enter * rounding <= span.exit ? span.enter * rounding : NAN;
}

static void try_body(search_walk *search, const rt_body *body) {
    const rt_shape shape = rt_body_grown(body, search->mover);
    const rt_vec from = {search->from.x - body->x, search->from.y - body->y};
    rt_contact contact = {0};
    double cost;
    if (search->kind == NEAREST) {
        contact = rt_shape_contact(shape, from);
        cost = rt_larger(contact.gap, 0);
    } else {
        cost = rt_shape_sweep(shape, from, search->path, search->slop, &contact.normal);
    }
    if ((int32_t)body->row == search->ignored_row || !(cost <= search->best_cost)) {
        return;
    }
    if (search->kind == ALL_SWEPT) {
        search->index->tree.items[search->count++] = (uint64_t)rt_float_key((float)cost) << 32 | body->row;
    } else if (cost < search->best_cost || body->row < search->best_row) {
        search->count = 1;
        search->best_cost = cost;
        search->best_row = body->row;
        search->best_normal = contact.normal;
    }
}

// Visits the cheapest child first, since what it finds rules out the others.
// NOLINTNEXTLINE(misc-no-recursion): as deep as the tree.
static void search_node(search_walk *search, uint32_t level, uint32_t number) {
    const rt_collision *index = search->index;
    double costs[4];
    uint32_t children[4];
    uint32_t count = 0;
    for (uint32_t child = number * 4; child < number * 4 + 4; child++) {
        const double cost = least_cost(search, &index->tree.levels[level][number], child % 4);
        if (cost <= search->best_cost) {
            uint32_t place = count++;
            for (; place > 0 && costs[place - 1] > cost; place--) {
                costs[place] = costs[place - 1];
                children[place] = children[place - 1];
            }
            costs[place] = cost;
            children[place] = child;
        }
    }
    for (uint32_t i = 0; i < count && costs[i] <= search->best_cost; i++) {
        if (level > 0) {
            search_node(search, level - 1, children[i]);
        } else {
            try_body(search, &index->tree.leaf_bodies[children[i]]);
        }
    }
}

__attribute__((noinline)) static uint32_t run_search(search_walk *search) {
    const rt_vec from = search->from;
    const rt_vec path = search->path;
    const rt_shape mover = search->mover;
    const double magnitude = fabs(from.x) + fabs(from.y) + fabs(path.x) + fabs(path.y) + mover.half_width +
                             mover.half_height + mover.radius;
    if (!(magnitude <= 16.0 * FLT_MAX && mover.half_width >= 0 && mover.half_height >= 0 &&
          mover.radius >= 0)) {
        return 0;
    }
    search->best_row = UINT32_MAX;
    search_node(search, search->index->tree.root_level, 0);
    if (search->count > 0 && search->kind != ALL_SWEPT) {
        const bool swept = search->kind == FIRST_SWEPT;
        const double cost = search->best_cost;
        const rt_vec normal = search->best_normal;
        const rt_vec way = swept ? path : (rt_vec){-normal.x, -normal.y};
        search->index->results.hit = (rt_hit){
            .fraction = swept ? cost : 0,
            .distance = swept ? cost * sqrt(path.x * path.x + path.y * path.y) : cost,
            .x = from.x + way.x * cost,
            .y = from.y + way.y * cost,
            .normal_x = normal.x + 0.0,
            .normal_y = normal.y + 0.0,
            .row = (int32_t)search->best_row,
        };
    }
    return search->count;
}

bool rt_collision_nearest(rt_collision *index, double x, double y, double max_distance, uint32_t mask,
                          int32_t ignored_row) {
    return run_search(&(search_walk){
               index, NEAREST, {x, y}, .mask = mask, .ignored_row = ignored_row, .best_cost = max_distance}) >
           0;
}

// How far into a body a mover may have sunk when its last hit was stored in the index's columns.
static rt_vec slop_at(const rt_collision *index, rt_vec point) {
    const rt_vec slop = rt_shape_slop(point);
    return (rt_vec){slop.x + rt_number_fixed_step(&index->columns[RT_BODY_X]),
                    slop.y + rt_number_fixed_step(&index->columns[RT_BODY_Y])};
}

static search_walk sweep_of(rt_collision *index, search_kind kind, rt_vec from, rt_vec to, rt_shape mover,
                            uint32_t mask, int32_t ignored_row) {
    const rt_vec path = {to.x - from.x, to.y - from.y};
    const rt_vec slop = slop_at(index, from);
    return (search_walk){index, kind, from, path, mover, slop, mask, ignored_row, .best_cost = 1};
}

bool rt_collision_sweep(rt_collision *index, double from_x, double from_y, double to_x, double to_y,
                        double half_width, double half_height, double radius, uint32_t mask,
                        int32_t ignored_row) {
    search_walk sweep = sweep_of(index, FIRST_SWEPT, (rt_vec){from_x, from_y}, (rt_vec){to_x, to_y},
                                 (rt_shape){half_width, half_height, radius}, mask, ignored_row);
    return run_search(&sweep) > 0;
}

uint32_t rt_collision_sweep_all(rt_collision *index, double from_x, double from_y, double to_x, double to_y,
                                double half_width, double half_height, double radius, uint32_t mask,
                                int32_t ignored_row) {
    search_walk sweep = sweep_of(index, ALL_SWEPT, (rt_vec){from_x, from_y}, (rt_vec){to_x, to_y},
                                 (rt_shape){half_width, half_height, radius}, mask, ignored_row);
    const uint32_t count = run_search(&sweep);
    rt_sort_items(index->tree.items, index->tree.spare_items, count, 0, 64);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t fraction_bits = (uint32_t)(index->tree.items[i] >> 32);
        index->results.rows[i] = (int32_t)index->tree.items[i];
        memcpy(&index->results.fractions[i], &fraction_bits, sizeof fraction_bits);
    }
    return count;
}
