/*
 * A* with jumps. Where costs are even, it passes over every cell at which no shortest path needs to turn, 64
 * at a time. Where they differ, each cell ends a jump, and it is plain A*.
 */
#include "search.h"

#include <stdlib.h>
#include <string.h>

/* Cutting diagonal jumps short bounds the cost of a unit of work, and lets the estimate stop a bad one. */
enum { MAX_DIAGONAL_JUMP = 16 };

/* The heap's keys are the rule for ties: the estimate, then the distance left up to 511, then the cell. */
enum { CELL_BITS = 23, MAX_TIE_DISTANCE = 511 };

typedef struct spot {
    int32_t x, y;
} spot;

typedef struct search {
    const rt_nav_grid *grid;
    rt_nav_node *nodes;
    uint64_t *heap; /* From index 1. */
    uint32_t heap_count;
    spot goal;
    uint32_t nearest, nearest_distance;
} search;

static uint32_t cell_of_key(uint64_t key) {
    return (uint32_t)key & ((1u << CELL_BITS) - 1);
}

static inline void put(search *s, uint32_t index, uint64_t key) {
    s->heap[index] = key;
    s->nodes[cell_of_key(key)].heap_index = index;
}

static inline void sift_up(search *s, uint32_t index, uint64_t key) {
    for (; index > 1 && key < s->heap[index / 2]; index /= 2) put(s, index, s->heap[index / 2]);
    put(s, index, key);
}

/* The hole sinks to the bottom with no branch to mispredict, and the last key seldom rises far from there. */
static inline uint32_t pop(search *s) {
    const uint64_t top = s->heap[1], last = s->heap[s->heap_count--];
    uint32_t hole = 1;
    for (uint32_t child = 2; child <= s->heap_count; hole = child, child *= 2) {
        child += s->heap[child + 1] < s->heap[child] && child < s->heap_count;
        put(s, hole, s->heap[child]);
    }
    sift_up(s, hole, last);
    return cell_of_key(top);
}

static inline void offer(search *s, spot at, uint32_t cost, uint32_t arrival) {
    const rt_nav_grid *grid = s->grid;
    const uint32_t cell = (uint32_t)at.y * grid->width + (uint32_t)at.x;
    rt_nav_node *node = &s->nodes[cell];
    const bool is_known = node->search == grid->search;
    if ((is_known && cost >= node->cost) || cost > RT_NAV_MAX_COST) return;
    const uint32_t dx = (uint32_t)abs(at.x - s->goal.x), dy = (uint32_t)abs(at.y - s->goal.y);
    const uint32_t saving = grid->desc.diagonals ? 2 * RT_STRAIGHT - RT_DIAGONAL : 0;
    const uint32_t distance = (dx + dy) * RT_STRAIGHT - (dx < dy ? dx : dy) * saving;
    if (distance < s->nearest_distance) {
        s->nearest = cell;
        s->nearest_distance = distance;
    }
    const uint32_t index = is_known ? node->heap_index : ++s->heap_count;
    *node = (rt_nav_node){cost, index, grid->search, (uint16_t)arrival};
    const uint32_t tie = dx + dy < MAX_TIE_DISTANCE ? dx + dy : MAX_TIE_DISTANCE;
    sift_up(s, index, (uint64_t)(cost + distance * grid->cheapest) << 32 | tie << CELL_BITS | cell);
}

/* The steps to the goal or the next cell where a path may turn, or 0 if a wall comes first. */
static inline uint32_t jump_straight(const search *s, spot from, uint32_t direction) {
    const rt_nav_grid *grid = s->grid;
    const uint32_t cell = (uint32_t)from.y * grid->width + (uint32_t)from.x;
    const bool is_level = direction % 4 == 0, is_forward = direction < RT_WEST;
    const uint32_t bit = is_level ? cell : (uint32_t)from.x * grid->height + (uint32_t)from.y;
    const uint64_t *stops = grid->stops[direction / 2];
    const uint32_t steps =
        is_forward ? rt_next_bit(stops, bit + 1) - bit : bit - rt_previous_bit(stops, bit - 1);
    if (is_level ? from.y == s->goal.y : from.x == s->goal.x) {
        const int32_t along = is_level ? s->goal.x - from.x : s->goal.y - from.y;
        const uint32_t to_goal = (uint32_t)(is_forward ? along : -along);
        if (to_goal <= steps) return to_goal;
    }
    return grid->cells[cell + steps * (uint32_t)grid->offsets[direction]].cost != 0 ? steps : 0;
}

static uint32_t jump_diagonally(const search *s, spot at, uint32_t direction) {
    const rt_nav_grid *grid = s->grid;
    const uint32_t level = RT_STEP_X[direction] > 0 ? RT_EAST : RT_WEST;
    const uint32_t upright = RT_STEP_Y[direction] > 0 ? RT_SOUTH : RT_NORTH;
    for (uint32_t steps = 1;; steps++) {
        at = (spot){at.x + RT_STEP_X[direction], at.y + RT_STEP_Y[direction]};
        const rt_nav_cell cell = grid->cells[(uint32_t)at.y * grid->width + (uint32_t)at.x];
        if (steps == MAX_DIAGONAL_JUMP || cell.rough || (at.x == s->goal.x && at.y == s->goal.y))
            return steps;
        if (jump_straight(s, at, level) != 0 || jump_straight(s, at, upright) != 0) return steps;
        if (!(cell.moves >> direction & 1)) return 0;
    }
}

static inline void expand(search *s, uint32_t cell) {
    const rt_nav_grid *grid = s->grid;
    const rt_nav_node node = s->nodes[cell];
    const spot from = {(int32_t)(cell % grid->width), (int32_t)(cell / grid->width)};
    const uint32_t arrival = node.arrival == 0 ? RT_NO_DIRECTION : rt_jump_direction(node);
    for (uint32_t moves = rt_onward_moves(grid, grid->cells[cell], arrival); moves != 0; moves &= moves - 1) {
        const uint32_t direction = (uint32_t)__builtin_ctz(moves);
        const rt_nav_cell next = grid->cells[cell + (uint32_t)grid->offsets[direction]];
        const uint32_t steps = next.rough      ? 1
                               : direction & 1 ? jump_diagonally(s, from, direction)
                                               : jump_straight(s, from, direction);
        if (steps == 0) continue;
        const spot to = {from.x + (int32_t)steps * RT_STEP_X[direction],
                         from.y + (int32_t)steps * RT_STEP_Y[direction]};
        offer(s, to, node.cost + steps * next.cost * rt_step_length(direction),
              steps * RT_DIRECTIONS + direction);
    }
}

rt_search_result rt_search(rt_nav_grid *grid, uint32_t start, uint32_t goal, uint32_t budget) {
    if (grid->search == 0 || grid->search == UINT16_MAX) {
        memset(grid->nodes, 0, (size_t)grid->width * grid->height * sizeof *grid->nodes);
        grid->search = 0;
    }
    grid->search++;
    search s = {
        .grid = grid,
        .nodes = grid->nodes,
        .heap = grid->workspace,
        .goal = {(int32_t)(goal % grid->width), (int32_t)(goal / grid->width)},
        .nearest_distance = UINT32_MAX,
    };
    offer(&s, (spot){(int32_t)(start % grid->width), (int32_t)(start / grid->width)}, 0, 0);
    uint32_t work = 0;
    while (s.heap_count > 0) {
        const uint32_t cell = pop(&s);
        if (cell == goal) return (rt_search_result){goal, work, true};
        if (work == budget) break;
        work++;
        expand(&s, cell);
    }
    return (rt_search_result){s.nearest, work, false};
}
