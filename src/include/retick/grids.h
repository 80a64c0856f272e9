#ifndef RETICK_GRIDS_H
#define RETICK_GRIDS_H

/*
 * Each field of a grid is a layer: one flat array of cells. It is written only through `rt_layer_edit`, so
 * saving, restoring and hashing it cost what has changed, a page at a time.
 */

#include <retick/world.h>

enum { RT_PAGE_CELLS = 256 };

typedef struct rt_layer {
    const void *cells; /* Cell `y * width + x`. They never move. */
    uint32_t type, width, height;
} rt_layer;

/* NULL if the record is not a grid, or lacks the field. */
RT_EXPORT rt_layer *rt_layer_of(rt_world *world, uint32_t record, uint32_t field);

/* Where to write some consecutive cells, until the next call to the core. NULL if the layer lacks one. */
RT_EXPORT void *rt_layer_edit(rt_layer *layer, uint32_t first_cell, uint32_t count);

/* It depends on the cells alone, so a cache can rely on it across rollbacks and loads. */
RT_EXPORT uint64_t rt_layer_digest(rt_layer *layer);

/* The same for each page, until the next call to the core. A reader finds changes by keeping a copy. */
RT_EXPORT const uint64_t *rt_layer_page_digests(rt_layer *layer);

static inline uint32_t rt_pages_for(uint32_t cell_count) {
    return (cell_count + RT_PAGE_CELLS - 1) / RT_PAGE_CELLS;
}

#endif
