#ifndef RETICK_ROLLBACK_LAYERS_H
#define RETICK_ROLLBACK_LAYERS_H

/*
 * The history of a grid's layers. A tick keeps no copy of one, only the pages that it overwrote. Whoever
 * reads a saved tick gets the layer's one shadow, brought to that tick by copying the pages that may differ.
 */

#include "world/arena.h"

#include <retick/grids.h>

/* What undoes one tick. */
typedef struct rt_undo_log {
    uint32_t count, most_count;
    uint32_t *pages;
    uint8_t *bytes; /* A whole page for each. */
} rt_undo_log;

typedef struct rt_paged_layer {
    rt_layer layer;
    rt_world *world;
    uint8_t *live, *shadow;
    uint32_t bytes, page_bytes, page_count;
    rt_undo_log *logs; /* A ring like history's. The log after the newest tick's is open. */

    /* A bit for each page. */
    uint32_t *logged;     /* It is in the open log. */
    uint32_t *stale;      /* The shadow may differ from the arena. */
    uint32_t *undigested; /* The shadow has changed since its digest was taken. */

    uint64_t *digests; /* Of the shadow's pages. */
    uint64_t digest;   /* Their sum. */
} rt_paged_layer;

static inline rt_paged_layer *rt_layer_at(const rt_world *world, uint32_t plane) {
    return &world->layers[plane - world->first_layer_plane];
}

/* Tells history of a write to any plane, before it is made. Gives the first of the rows. */
uint8_t *rt_plane_edit(rt_world *world, uint32_t plane, rt_run rows);

uint64_t rt_layers_bytes(const rt_world_desc *desc);
void rt_layers_create(rt_world *world);

/* Opens an empty log, once the newest tick is the arena. */
void rt_layers_open_log(rt_world *world);

/* Undoes what came after a tick, while history still has the later ones. */
void rt_layers_restore(rt_world *world, uint32_t tick);

rt_undo_log *rt_layer_log(const rt_paged_layer *paged, uint32_t tick);

/* Brings the shadow to a tick that history holds, or to `RT_LIVE`. */
void rt_layer_seek(rt_paged_layer *paged, uint32_t tick);

/* The same, and then brings the digests up to date. */
void rt_layer_digest_at(rt_paged_layer *paged, uint32_t tick);

uint64_t rt_page_digest(const rt_paged_layer *paged, const uint8_t *cells, uint32_t page);

#endif
