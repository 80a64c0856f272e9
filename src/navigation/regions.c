#include "regions.h"

/* Run 0 is not used, so that no region is 0. */
static uint32_t find_runs(rt_nav_grid *grid) {
    uint32_t count = 1, row = 0;
    uint64_t carry = 0;
    bool is_open = false;
    for (uint32_t word = 0; word <= grid->width * grid->height / 64; word++) {
        const uint64_t open = grid->open[word];
        for (uint64_t edges = open ^ (open << 1 | carry); edges != 0; edges &= edges - 1) {
            const uint32_t cell = word * 64 + (uint32_t)__builtin_ctzll(edges);
            is_open = !is_open;
            if (is_open) {
                while (row * grid->width <= cell) grid->row_runs[row++] = count;
                grid->runs[count] = (rt_nav_run){.first = cell, .region = count};
            } else {
                grid->runs[count++].end = cell;
            }
        }
        carry = open >> 63;
    }
    while (row <= grid->height) grid->row_runs[row++] = count;
    return count;
}

static uint32_t root_of(rt_nav_run *runs, uint32_t run) {
    while (runs[run].region != run) run = runs[run].region = runs[runs[run].region].region;
    return run;
}

/* No step cuts a corner, so only runs that share an edge join. */
static void find_regions(rt_nav_grid *grid) {
    rt_nav_run *runs = grid->runs;
    const uint32_t count = find_runs(grid), width = grid->width;
    for (uint32_t above = 1, below = 1; below < count;) {
        if (runs[above].first + width < runs[below].end && runs[below].first < runs[above].end + width) {
            const uint32_t one = root_of(runs, above), other = root_of(runs, below);
            runs[one > other ? one : other].region = one > other ? other : one;
        }
        if (runs[above].end + width < runs[below].end)
            above++;
        else
            below++;
    }
    for (uint32_t run = 1; run < count; run++) runs[run].region = runs[runs[run].region].region;
    grid->has_regions = true;
}

uint32_t rt_region_of(rt_nav_grid *grid, uint32_t cell) {
    if (grid->cells[cell].cost == 0) return 0;
    if (!grid->has_regions) find_regions(grid);
    const uint32_t row = cell / grid->width;
    uint32_t low = grid->row_runs[row], high = grid->row_runs[row + 1] - 1;
    while (low < high) {
        const uint32_t middle = (low + high) / 2;
        if (grid->runs[middle].end <= cell)
            low = middle + 1;
        else
            high = middle;
    }
    return grid->runs[low].region;
}

typedef struct nearest {
    double distance_squared;
    uint32_t cell;
} nearest;

/* False if the row is past the edge, or too far away to hold a nearer cell. */
static bool search_row(const rt_nav_grid *grid, uint32_t row, rt_nav_point place, uint32_t region,
                       nearest *best) {
    const double dy = row + 0.5 - place.y;
    if (row >= grid->height || dy * dy > best->distance_squared) return false;
    const uint32_t row_start = row * grid->width, level = row_start + (uint32_t)ceil(place.x) - 1;
    for (uint32_t i = grid->row_runs[row]; i < grid->row_runs[row + 1]; i++) {
        const rt_nav_run run = grid->runs[i];
        if (region != RT_ANY_REGION && run.region != region) continue;
        const uint32_t cell = level < run.first ? run.first : level >= run.end ? run.end - 1 : level;
        const double dx = cell - row_start + 0.5 - place.x, squared = dx * dx + dy * dy;
        if (squared < best->distance_squared || (squared == best->distance_squared && cell < best->cell))
            *best = (nearest){squared, cell};
    }
    return true;
}

uint32_t rt_nearest_cell(rt_nav_grid *grid, rt_nav_point place, uint32_t region) {
    if (!grid->has_regions) find_regions(grid);
    nearest best = {INFINITY, RT_NO_CELL};
    const uint32_t row = (uint32_t)place.y;
    for (uint32_t away = 0;; away++) {
        const bool goes_up = search_row(grid, row - away, place, region, &best);
        if (!search_row(grid, row + 1 + away, place, region, &best) && !goes_up) return best.cell;
    }
}

bool rt_nav_connects(rt_nav_grid *grid, double from_x, double from_y, double to_x, double to_y) {
    rt_nav_catch_up(grid);
    const uint32_t region = rt_region_of(grid, rt_open_cell_at(grid, rt_place_of(grid, from_x, from_y)));
    return region != 0 && region == rt_region_of(grid, rt_cell_at(grid, rt_place_of(grid, to_x, to_y)));
}
