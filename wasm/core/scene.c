// The layouts that bindings/scene reads and writes directly.
#include <stddef.h>

#include "retick/collision.h"
#include "retick/mirror.h"
#include "retick/spatial_cell.h"
#include "retick/streaming_grid.h"

#ifdef __wasm32__
_Static_assert(offsetof(rt_hit, row) == 48 && offsetof(rt_collision_results, body_count) == 56 &&
                   offsetof(rt_collision_results, depth) == 96,
               "collision.ts");
_Static_assert(offsetof(rt_number_column, type) == 4 && sizeof(rt_number_column) == 16, "columns.ts");
_Static_assert(sizeof(rt_spatial_cell) == 44 && offsetof(rt_spatial_cell, handles) == 32, "cell.ts");
_Static_assert(sizeof(rt_grid_config) == 26 * 8 && sizeof(rt_grid_cell) == 16 &&
                   offsetof(rt_grid_cell, domain) == 10 && sizeof(rt_grid_counts) == 20 * 4 &&
                   offsetof(rt_streaming_grid, transitions) == 8,
               "grid.ts");
_Static_assert(offsetof(rt_upload_plan, ranges) == 8, "mirror.ts");
#endif
