#include "field.h"
#include "scene/carve.h"
#include "sight.h"

#include <string.h>

static size_t words_for(size_t bits) {
    return bits / 64 + 1;
}

static uint32_t span_of(const rt_nav_desc *desc) {
    const double cells = ceil(2 * (desc->radius / desc->cell_size) - RT_NAV_TOLERANCE);
    return (uint32_t)rt_nav_clamp(cells, 1, RT_NAV_MAX_SPAN + 1);
}

/* Gives where the fields' costs start, which come last. */
static uintptr_t lay_out(rt_nav_grid *grid, uintptr_t cursor, const rt_nav_desc *desc) {
    const uint32_t layer_cells = desc->costs->width * desc->costs->height;
    grid->width = desc->costs->width + 2;
    grid->height = desc->costs->height + 2;
    const size_t cells = (size_t)grid->width * grid->height;
    rt_carve(&cursor, 1, sizeof *grid);
    grid->page_digests = rt_carve(&cursor, rt_pages_for(layer_cells), sizeof *grid->page_digests);
    grid->layer_copy = rt_carve(&cursor, layer_cells, 1);
    grid->cells = rt_carve(&cursor, cells, sizeof *grid->cells);
    grid->open = rt_carve(&cursor, words_for(cells), sizeof *grid->open);
    for (int i = 0; i < 4; i++) grid->stops[i] = rt_carve(&cursor, words_for(cells), sizeof *grid->open);
    grid->runs = rt_carve(&cursor, cells / 2 + 1, sizeof *grid->runs);
    grid->row_runs = rt_carve(&cursor, grid->height + 1, sizeof *grid->row_runs);
    grid->nodes = rt_carve(&cursor, cells, sizeof *grid->nodes);
    grid->trail = rt_carve(&cursor, cells, sizeof *grid->trail);
    grid->workspace = rt_carve(&cursor, rt_field_queue_bytes(cells), 1);
    grid->fields = rt_carve(&cursor, desc->field_count, sizeof *grid->fields);
    return cursor;
}

size_t rt_nav_bytes(const rt_nav_desc *desc) {
    const rt_layer *layer = desc->costs;
    if (layer->type != RT_UINT8 || layer->width > RT_NAV_MAX_SIDE || layer->height > RT_NAV_MAX_SIDE)
        return 0;
    if (!(desc->cell_size > 0 && desc->radius >= 0)) return 0;
    if (span_of(desc) > RT_NAV_MAX_SPAN || desc->field_count - 1 >= RT_NAV_MAX_FIELDS) return 0;
    rt_nav_grid grid;
    const uint64_t fixed = lay_out(&grid, 0, desc);
    const uint64_t bytes = fixed + (uint64_t)desc->field_count * grid.width * grid.height * sizeof(uint32_t);
    return bytes > INT32_MAX ? INT32_MAX : (size_t)bytes;
}

static uint32_t turned(uint32_t direction, int eighths) {
    return 1u << (direction + (uint32_t)eighths) % RT_DIRECTIONS;
}

/*
 * Among cells of one cost, a shortest path can always take its diagonal steps first. It then turns out of a
 * straight line only round the corner of a wall.
 */
static uint32_t onward_moves(uint32_t arrival, uint32_t moves) {
    if (arrival >= RT_NO_DIRECTION) return moves;
    uint32_t onward = turned(arrival, 0);
    for (int side = -1; side <= 1; side += 2) {
        if (arrival & 1)
            onward |= turned(arrival, side);
        else if (!(moves & turned(arrival, 3 * side)))
            onward |= turned(arrival, side) | turned(arrival, 2 * side);
    }
    return onward & moves;
}

rt_nav_grid *rt_nav_init(void *memory, const rt_nav_desc *desc) {
    rt_nav_grid *grid = memset(memory, 0, sizeof *grid);
    const uintptr_t field_costs = lay_out(grid, (uintptr_t)memory, desc);
    const size_t cells = (size_t)grid->width * grid->height;
    grid->desc = *desc;
    grid->span = span_of(desc);
    const double spanned = (grid->span - 1) / 2.0;
    grid->half = rt_nav_clamp(desc->radius / desc->cell_size - spanned, 4 * RT_NAV_TOLERANCE, 0.5);
    grid->origin.x = desc->x + (spanned - 1) * desc->cell_size;
    grid->origin.y = desc->y + (spanned - 1) * desc->cell_size;
    for (uint32_t direction = 0; direction < RT_DIRECTIONS; direction++)
        grid->offsets[direction] = RT_STEP_Y[direction] * (int32_t)grid->width + RT_STEP_X[direction];
    for (uint32_t arrival = 0; arrival < 2 * RT_DIRECTIONS; arrival++) {
        for (uint32_t moves = 0; moves < 256; moves++)
            grid->onward[arrival][moves] = desc->diagonals ? onward_moves(arrival, moves) : moves & 0x55;
    }

    /* It starts as the grid of a layer that is all walls. */
    memset(grid->layer_copy, 0, (size_t)desc->costs->width * desc->costs->height);
    memset(grid->cells, 0, cells * sizeof *grid->cells);
    memset(grid->open, 0, words_for(cells) * sizeof *grid->open);
    for (int i = 0; i < 4; i++) memset(grid->stops[i], 0xff, words_for(cells) * sizeof *grid->open);
    uint32_t *costs = (uint32_t *)((uint8_t *)memory + (field_costs - (uintptr_t)memory));
    for (uint32_t i = 0; i < desc->field_count; i++)
        grid->fields[i] = (rt_nav_field){.costs = costs + i * cells};
    return grid;
}
