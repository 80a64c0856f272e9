#include "sight.h"

bool rt_sweep_is_within(const rt_nav_grid *grid, rt_nav_point from, rt_nav_point to, double half,
                        rt_cost_range range) {
    const double reach = half - RT_NAV_TOLERANCE;
    const double rise = fabs(to.y - from.y), run = to.x - from.x;
    const int32_t step = to.y < from.y ? -1 : 1;
    const int32_t last_row = (int32_t)(to.y + step * reach);
    const bool is_level = rise < 0x1p-40;
    const double slope = is_level ? 0 : run / rise;
    for (int32_t row = (int32_t)(from.y - step * reach);; row += step) {
        /* The square is in this row while it has risen by `middle`, give or take `half` and half a row. */
        const double middle = (row + 0.5 - from.y) * step;
        const double enters = from.x + slope * rt_nav_clamp(middle - 0.5 - reach, 0, rise);
        const double leaves = is_level ? to.x : from.x + slope * rt_nav_clamp(middle + 0.5 + reach, 0, rise);
        const rt_nav_cell *cells = grid->cells + (uint32_t)row * grid->width;
        const int32_t last = (int32_t)((run < 0 ? enters : leaves) + reach);
        for (int32_t x = (int32_t)((run < 0 ? leaves : enters) - reach); x <= last; x++)
            if (cells[x].cost - range.lowest > range.highest - range.lowest) return false;
        if (row == last_row) return true;
    }
}

rt_nav_point rt_standing_place(const rt_nav_grid *grid, rt_nav_point place, uint32_t cell) {
    if (rt_cell_at(grid, place) == cell &&
        rt_sweep_is_within(grid, place, place, grid->half, RT_ANY_OPEN_COST))
        return place;
    const rt_nav_point centre = rt_centre_of(grid, cell);
    const double room = 0.5 - grid->half;
    return (rt_nav_point){rt_nav_clamp(place.x, centre.x - room, centre.x + room),
                          rt_nav_clamp(place.y, centre.y - room, centre.y + room)};
}

bool rt_nav_is_clear(rt_nav_grid *grid, double from_x, double from_y, double to_x, double to_y) {
    rt_nav_catch_up(grid);
    return rt_sweep_is_within(grid, rt_place_of(grid, from_x, from_y), rt_place_of(grid, to_x, to_y),
                              grid->half, RT_ANY_OPEN_COST);
}
