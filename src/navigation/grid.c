#include "grid.h"

#include "world/bits.h"

#include <string.h>

/* From `left` and `top` to before `right` and `bottom`. */
typedef struct area {
    int32_t left, top, right, bottom;
} area;

static void put_bit(uint64_t *bits, uint32_t bit, bool value) {
    bits[bit / 64] = (bits[bit / 64] & ~(1ull << bit % 64)) | (uint64_t)value << bit % 64;
}

static uint8_t square_cost(const rt_nav_grid *grid, uint32_t x, uint32_t y) {
    const rt_layer *layer = grid->desc.costs;
    if (x + grid->span > layer->width || y + grid->span > layer->height) return 0;
    uint8_t dearest = 0;
    for (uint32_t row = y; row < y + grid->span; row++) {
        for (uint32_t column = x; column < x + grid->span; column++) {
            const uint8_t cost = grid->layer_copy[row * layer->width + column];
            if (cost == 0) return 0;
            if (cost > dearest) dearest = cost;
        }
    }
    return dearest;
}

static void update_cost(rt_nav_grid *grid, uint32_t x, uint32_t y) {
    const uint32_t cell = y * grid->width + x;
    const uint8_t before = grid->cells[cell].cost, cost = square_cost(grid, x - 1, y - 1);
    grid->cost_counts[before]--;
    grid->cost_counts[cost]++;
    grid->cells[cell].cost = cost;
    if ((before == 0) == (cost == 0)) return;
    put_bit(grid->open, cell, cost != 0);
    grid->has_regions = false;
}

static void update_moves(rt_nav_grid *grid, uint32_t x, uint32_t y) {
    const uint32_t index = y * grid->width + x;
    rt_nav_cell *cell = &grid->cells[index];
    uint32_t open = 0;
    bool is_rough = false;
    for (uint32_t direction = 0; direction < RT_DIRECTIONS; direction++) {
        const uint8_t cost = cell[grid->offsets[direction]].cost;
        open |= (uint32_t)(cost != 0) << direction;
        is_rough |= (cost != 0) & (cost != cell->cost);
    }
    const uint32_t between_open = open << 1 & (open >> 1 | open << 7);
    cell->moves = cell->cost == 0 ? 0 : (uint8_t)(open & (0x55 | between_open));
    cell->rough = is_rough ? RT_NO_DIRECTION : 0;
    for (uint32_t direction = 0; direction < RT_DIRECTIONS; direction += 2) {
        const bool may_turn = (rt_onward_moves(grid, *cell, direction) & ~(1u << direction)) != 0;
        const uint32_t bit = RT_STEP_X[direction] != 0 ? index : x * grid->height + y;
        put_bit(grid->stops[direction / 2], bit, cell->cost == 0 || is_rough || may_turn);
    }
}

static area within_border(const rt_nav_grid *grid, area cells) {
    const int32_t right = (int32_t)grid->width - 1, bottom = (int32_t)grid->height - 1;
    return (area){cells.left < 1 ? 1 : cells.left, cells.top < 1 ? 1 : cells.top,
                  cells.right > right ? right : cells.right, cells.bottom > bottom ? bottom : cells.bottom};
}

/* Works out again all that depends on an area of the layer. */
static void update_area(rt_nav_grid *grid, area changed) {
    if (changed.top == changed.bottom) return;
    const int32_t reach = (int32_t)grid->span - 2;
    area cells = within_border(
        grid, (area){changed.left - reach, changed.top - reach, changed.right + 1, changed.bottom + 1});
    for (int32_t y = cells.top; y < cells.bottom; y++)
        for (int32_t x = cells.left; x < cells.right; x++) update_cost(grid, (uint32_t)x, (uint32_t)y);
    cells = within_border(grid, (area){cells.left - 1, cells.top - 1, cells.right + 1, cells.bottom + 1});
    for (int32_t y = cells.top; y < cells.bottom; y++)
        for (int32_t x = cells.left; x < cells.right; x++) update_moves(grid, (uint32_t)x, (uint32_t)y);
}

/* Changes in rows that follow each other are gathered in `changed`, and updated together. */
static void read_page(rt_nav_grid *grid, uint32_t page, area *changed) {
    const rt_layer *layer = grid->desc.costs;
    const uint8_t *costs = layer->cells;
    const uint32_t end = rt_min((page + 1) * RT_PAGE_CELLS, layer->width * layer->height);
    for (uint32_t cell = page * RT_PAGE_CELLS; cell < end; cell++) {
        if (grid->layer_copy[cell] == costs[cell]) continue;
        const int32_t x = (int32_t)(cell % layer->width), y = (int32_t)(cell / layer->width);
        if (y > changed->bottom || changed->top == changed->bottom) {
            update_area(grid, *changed);
            *changed = (area){x, y, x, y};
        }
        grid->layer_copy[cell] = costs[cell];
        if (x < changed->left) changed->left = x;
        if (x >= changed->right) changed->right = x + 1;
        changed->bottom = y + 1;
    }
}

void rt_nav_catch_up(rt_nav_grid *grid) {
    rt_layer *layer = grid->desc.costs;
    const uint64_t digest = rt_layer_digest(layer);
    if (grid->has_read && digest == grid->layer_digest) return;
    const uint64_t *digests = rt_layer_page_digests(layer);
    area changed = {0};
    for (uint32_t page = 0; page < rt_pages_for(layer->width * layer->height); page++) {
        if (grid->has_read && digests[page] == grid->page_digests[page]) continue;
        grid->page_digests[page] = digests[page];
        read_page(grid, page, &changed);
    }
    update_area(grid, changed);
    grid->cheapest = 1;
    while (grid->cheapest < UINT8_MAX && grid->cost_counts[grid->cheapest] == 0) grid->cheapest++;
    grid->layer_digest = digest;
    grid->has_read = true;
}
