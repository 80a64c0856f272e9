#ifndef RETICK_ROLLBACK_HISTORY_H
#define RETICK_ROLLBACK_HISTORY_H

/*
 * The saved ticks, from the verified one to the newest. A tick is a list of copies, one for each plane, and
 * shares with the tick before it the copy of any plane that nothing wrote.
 */

#include "world/layout.h"

/* What precedes the bytes of each copy. */
typedef struct rt_copy {
    uint8_t *next_free;
    uint64_t digest;
    size_t bytes_touched;
    bool digested;
} rt_copy;

typedef struct rt_history {
    uint32_t oldest_tick, newest_tick;
    uint32_t frame_count;
    uint8_t **frames;      /* A ring of images. */
    uint8_t **free_copies; /* For each plane, a stack: the copy freed last is the likeliest to be in cache. */
    uint8_t **unused_copies; /* For each plane, memory that no copy has needed yet. */
    uint64_t *digests;
    uint64_t bytes_touched;
} rt_history;

static inline rt_copy *rt_copy_of(uint8_t *bytes) {
    return (rt_copy *)(bytes - RT_CACHE_LINE_BYTES);
}

/* The verified tick, and a whole window after it. */
static inline uint32_t rt_frame_count(const rt_world_desc *desc) {
    return desc->window_ticks + 1;
}

uint64_t rt_history_bytes(const rt_world_desc *desc, const rt_layout *layout);
void rt_history_create(rt_world *world);

/* A tick that history holds, or `RT_LIVE`. The layers of grids in it may show another tick. */
rt_image rt_history_image(const rt_world *world, uint32_t tick);

/* The same with its lists packed and its layers, until another tick is opened or hashed. */
rt_image rt_history_open(const rt_world *world, uint32_t tick);

/* Saves the arena as the first tick, and as the next one. */
void rt_history_start(rt_world *world);
void rt_history_save(rt_world *world);

/* Puts the arena back to a saved tick, and drops the later ones. */
void rt_history_restore(rt_world *world, uint32_t tick);

void rt_history_drop_before(rt_world *world, uint32_t tick);

/* Frees every copy, so that `rt_history_start` can follow. */
void rt_history_clear(rt_world *world);

#endif
