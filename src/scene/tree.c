#include "tree.h"

#include <float.h>

#include "carve.h"

void rt_tree_lay_out(rt_tree *tree, uintptr_t *cursor, uint32_t capacity, uint32_t spare_count) {
    tree->bodies = rt_carve(cursor, capacity, sizeof(rt_body));
    tree->leaf_bodies = rt_carve(cursor, capacity + 3, sizeof(rt_body));
    // A third as many nodes as bodies, and one that is part empty on each level.
    tree->levels[0] = rt_carve(cursor, capacity / 3 + RT_TREE_MAX_LEVELS, sizeof(rt_node));
    tree->items = rt_carve(cursor, capacity, sizeof(uint64_t));
    tree->spare_items = rt_carve(cursor, spare_count, sizeof(uint64_t));
    rt_curve_fill_table(tree->curve);
}

// A loop of its own, short enough for the processor to wait on many of its cache misses at once.
static void gather_bodies(rt_tree *tree) {
    const uint32_t count = tree->count;
    const uint64_t *order = tree->items;
    const rt_body *bodies = tree->bodies;
    rt_body *leaf_bodies = tree->leaf_bodies;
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

static int32_t all_bits(rt_i32x4 lanes) {
    return lanes[0] | lanes[1] | lanes[2] | lanes[3];
}

static inline void bound_child(rt_node *parent, uint32_t lane, const rt_node *child) {
    parent->min_x[lane] = rt_lanes_lowest(child->min_x);
    parent->min_y[lane] = rt_lanes_lowest(child->min_y);
    parent->max_x[lane] = rt_lanes_highest(child->max_x);
    parent->max_y[lane] = rt_lanes_highest(child->max_y);
    parent->layers[lane] = all_bits(child->layers);
    parent->masks[lane] = all_bits(child->masks);
}

static void fill_parents(rt_node *parents, const rt_node *children, uint32_t child_count) {
    for (uint32_t place = 0; place < ((child_count + 3) & ~3U); place++) {
        bound_child(&parents[place / 4], place % 4, &children[place < child_count ? place : child_count - 1]);
        if (place >= child_count) parents[place / 4].layers[place % 4] = 0;
    }
}

void rt_tree_build(rt_tree *tree, uint32_t count) {
    tree->count = count;
    tree->root_level = 0;
    tree->levels[0][0] = (rt_node){0};
    rt_curve_order_bodies(tree);
    gather_bodies(tree);
    uint32_t node_count = (count + 3) / 4;
    for (uint32_t leaf = 0; leaf < node_count; leaf++) {
        bound_leaf(&tree->levels[0][leaf], &tree->leaf_bodies[(size_t)leaf * 4]);
    }
    for (; node_count > 1; node_count = (node_count + 3) / 4) {
        rt_node *children = tree->levels[tree->root_level++];
        tree->levels[tree->root_level] = children + node_count;
        fill_parents(children + node_count, children, node_count);
    }
}

void rt_tree_replace(rt_tree *tree, uint32_t leaf, const rt_body *body) {
    tree->leaf_bodies[leaf] = *body;
    uint32_t node = leaf / 4;
    bound_leaf(&tree->levels[0][node], &tree->leaf_bodies[(size_t)node * 4]);
    for (uint32_t level = 0; level < tree->root_level; level++, node /= 4)
        bound_child(&tree->levels[level + 1][node / 4], node % 4, &tree->levels[level][node]);
}
