#ifndef RETICK_NAVIGATION_GRID_H
#define RETICK_NAVIGATION_GRID_H

/*
 * The layer as one size of unit sees it. A cell here stands for the square of `span` by `span` cells of the
 * layer that starts at it, so a unit of any size takes at most one. A border of walls surrounds them all.
 * A "place" is a point in these cells' coordinates.
 */

#include <retick/navigation.h>

#include <math.h>

/* Directions turn from +x towards +y, and the odd ones are diagonal. */
enum { RT_EAST = 0, RT_SOUTH = 2, RT_WEST = 4, RT_NORTH = 6, RT_DIRECTIONS = 8, RT_NO_DIRECTION = 8 };

/* The lengths of steps. Whole numbers make equal ways tie exactly, and 99/70 is within 0.006% of the root. */
enum { RT_STRAIGHT = 70, RT_DIAGONAL = 99, RT_NAV_MAX_COST = 30000000 * RT_STRAIGHT };

enum { RT_NO_CELL = 0, RT_ANY_REGION = 0 };

#define RT_UNREACHED UINT32_MAX

static const int8_t RT_STEP_X[RT_DIRECTIONS] = {1, 1, 0, -1, -1, -1, 0, 1};
static const int8_t RT_STEP_Y[RT_DIRECTIONS] = {0, 1, 1, 1, 0, -1, -1, -1};

typedef struct rt_nav_cell {
    uint8_t cost;  /* The dearest in its square, or 0 if that holds a wall. */
    uint8_t moves; /* A bit for each direction that meets no wall and cuts no corner. */
    uint8_t rough; /* RT_NO_DIRECTION if a neighbour's cost differs, so that no move may be ruled out. */
} rt_nav_cell;

/* Open cells in a row, from `first` to before `end`. */
typedef struct rt_nav_run {
    uint32_t first, end, region;
} rt_nav_run;

typedef struct rt_nav_node {
    uint32_t cost, heap_index;
    uint16_t search;  /* The rest is void unless this is the current one. */
    uint16_t arrival; /* The jump that led here: its length, and then three bits of direction. */
} rt_nav_node;

struct rt_nav_field {
    uint64_t layer_digest, goals_digest;
    uint64_t ticket, last_use;
    uint32_t *costs; /* From each cell to a goal. */
    bool complete;
    bool has_one_goal;
    rt_nav_point goal; /* The centre of its cell. */
};

struct rt_nav_grid {
    rt_nav_desc desc;
    uint32_t width, height, span;
    double half; /* The unit's radius in cells, less what its span accounts for. */
    rt_nav_point origin;
    int32_t offsets[RT_DIRECTIONS];
    /* By direction of arrival and a cell's moves: those that a shortest path may go on with. */
    uint8_t onward[2 * RT_DIRECTIONS][256];

    bool has_read;
    uint64_t layer_digest, *page_digests;
    uint8_t *layer_copy;
    rt_nav_cell *cells;
    uint32_t cost_counts[256], cheapest;
    uint64_t *open;
    /* For each straight direction, a bit for each cell that ends a jump. South and north go by columns. */
    uint64_t *stops[4];

    bool has_regions;
    rt_nav_run *runs;
    uint32_t *row_runs;

    uint16_t search;
    rt_nav_node *nodes;
    uint32_t *trail;
    void *workspace; /* In turn a search's heap, its points, and a field's queue. */
    rt_nav_path path;

    rt_nav_field *fields;
    uint64_t field_uses, fields_computed;
    rt_nav_sample sample;
};

/* Brings the cells up to date with the layer. */
void rt_nav_catch_up(rt_nav_grid *grid);

static inline uint32_t rt_step_length(uint32_t direction) {
    return direction & 1 ? RT_DIAGONAL : RT_STRAIGHT;
}

static inline uint32_t rt_onward_moves(const rt_nav_grid *grid, rt_nav_cell cell, uint32_t arrival) {
    return grid->onward[arrival | cell.rough][cell.moves];
}

static inline double rt_nav_clamp(double value, double low, double high) {
    return value > high ? high : value > low ? value : low;
}

/* A point outside the layer lands in the border. */
static inline rt_nav_point rt_place_of(const rt_nav_grid *grid, double x, double y) {
    return (rt_nav_point){rt_nav_clamp((x - grid->origin.x) / grid->desc.cell_size, 0.5, grid->width - 0.5),
                          rt_nav_clamp((y - grid->origin.y) / grid->desc.cell_size, 0.5, grid->height - 0.5)};
}

static inline rt_nav_point rt_point_of(const rt_nav_grid *grid, rt_nav_point place) {
    return (rt_nav_point){place.x * grid->desc.cell_size + grid->origin.x,
                          place.y * grid->desc.cell_size + grid->origin.y};
}

static inline uint32_t rt_cell_at(const rt_nav_grid *grid, rt_nav_point place) {
    return (uint32_t)((int32_t)place.y * (int32_t)grid->width + (int32_t)place.x);
}

static inline rt_nav_point rt_centre_of(const rt_nav_grid *grid, uint32_t cell) {
    const uint32_t row = cell / grid->width;
    return (rt_nav_point){cell - row * grid->width + 0.5, row + 0.5};
}

/* The lowest set bit from `first` on. There must be one. */
static inline uint32_t rt_next_bit(const uint64_t *bits, uint32_t first) {
    uint32_t word = first / 64;
    const uint64_t rest = bits[word] >> first % 64;
    if (rest != 0) return first + (uint32_t)__builtin_ctzll(rest);
    while (bits[++word] == 0) {
    }
    return word * 64 + (uint32_t)__builtin_ctzll(bits[word]);
}

static inline uint32_t rt_previous_bit(const uint64_t *bits, uint32_t last) {
    uint32_t word = last / 64;
    const uint64_t rest = bits[word] << (63 - last % 64);
    if (rest != 0) return last - (uint32_t)__builtin_clzll(rest);
    while (bits[--word] == 0) {
    }
    return word * 64 + 63 - (uint32_t)__builtin_clzll(bits[word]);
}

#endif
