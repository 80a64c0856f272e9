#ifndef RETICK_REPLICATION_REPLICATOR_H
#define RETICK_REPLICATION_REPLICATOR_H

#include "names.h"
#include "wire.h"
#include "world/lists.h"

#include <retick/replication.h>

enum { RT_ALIVE_PLANE = RT_HEAP_PLANE + 1, RT_VERSIONS_PLANE };

/* One tick, as one client sees it. */
typedef struct rt_view {
    rt_image image;
    int32_t slot;
    uint32_t words; /* How much of each bitset is in use. */
    uint32_t *visible, *owned, *shared;
    const rt_names *names; /* NULL in a snapshot, which has the world's own handles. */
} rt_view;

/* The delta that was last checked. */
typedef struct rt_incoming {
    rt_envelope envelope;
    rt_reader sections, items;
    bool overflows; /* It was refused because a table's reserve is too small. */
    bool following; /* Whether the world came from deltas, so that one with a base can apply. */
} rt_incoming;

/* Besides the rules, room to work in that no call keeps. */
struct rt_replicator {
    rt_world *world;
    const rt_plane_rule *rules;
    const rt_replication_desc *desc;
    rt_view view;
    uint32_t *bits, *other_bits, *were_strong;
    rt_row_list list, previous_list;
    uint32_t *starts; /* Of the lists of one field. */
    uint8_t *cell;
    uint8_t **image;  /* The view's, if it has shapes of its own. */
    uint32_t *shapes; /* Their length, and then their words. */
    rt_delta_item item;
    rt_incoming incoming;
};

/* A cell is a value as it travels: its elements and then, if it varies in size, how many are in use. */
typedef uint16_t rt_cell_count;

static inline uint32_t rt_cell_bytes(const rt_plane *plane, const rt_plane_rule *rule) {
    return plane->row_bytes + (rule->extent == RT_WHOLE ? 0 : (uint32_t)sizeof(rt_cell_count));
}

/* How many of the cell's elements are in use. */
uint32_t rt_cell_length(const rt_plane *plane, const rt_plane_rule *rule, const uint8_t *cell);

/* Sets the count of a cell that varies, within its maximum, and zeroes the elements past it. */
void rt_cell_resize(const rt_plane *plane, const rt_plane_rule *rule, uint8_t *cell, uint32_t count);

void rt_cell_default(const rt_plane *plane, const rt_plane_rule *rule, uint8_t *cell);

/* `base` is the cell last sent. */
void rt_cell_encode(rt_writer *to, const rt_plane *plane, const rt_plane_rule *rule, const uint8_t *cell,
                    const uint8_t *base);

/* `cell` holds the value last received. */
void rt_cell_decode(rt_reader *from, const rt_plane *plane, const rt_plane_rule *rule, uint8_t *cell);

/* The most rows that a list field can have, in this world or in a snapshot that fits it. */
static inline uint32_t rt_most_list_rows(const rt_world *world) {
    return rt_max(world->row_count, RT_MAX_PLAYERS);
}

/* Zeroed scratch, or NULL with `*full` set. */
void *rt_replicator_alloc(rt_world *world, uint64_t bytes, bool *full);

/* Copies a group's members as of an image, padded with zeros to `words`. */
void rt_image_members(const rt_world *world, rt_image image, uint32_t plane, uint32_t words, uint32_t *out);

void rt_list_bits(const uint32_t *bits, uint32_t words, rt_row_list *list);

/* By the key of each row, and then by row. */
void rt_sort_rows(const rt_row_list *list, const uint32_t *keys);

/* Works out which entities a client sees. The view spans at least `min_words`. */
void rt_view_open(rt_replicator *replicator, rt_image image, int32_t slot, const uint32_t *relevant,
                  uint32_t min_words);

/* Cuts the open view's table of shapes down to those of the bodies in view. `known` is the client's copy. */
void rt_view_choose_shapes(rt_replicator *replicator, const uint32_t *known, uint32_t known_length);

/* The entities on which the client sees the component of a presence plane. */
void rt_view_members(const rt_replicator *replicator, uint32_t plane, uint32_t *out);

/* Which rows of one word of a field the client may see. */
uint32_t rt_view_audience(const rt_replicator *replicator, uint32_t plane, uint32_t word);

/* The length of a table, or 0 if the client may see none of its fields. */
uint32_t rt_view_length(const rt_replicator *replicator, uint32_t plane);

/* The row of a handle, whatever its version, if it has its bit in `rows`; else `RT_NO_ENTITY`. */
int32_t rt_view_row(const rt_world *world, rt_handle handle, const uint32_t *rows, uint32_t words);

/* The row of a handle that was in the image and has its bit in `rows`; else `RT_NO_ENTITY`. */
int32_t rt_view_resolve(const rt_world *world, rt_handle handle, const uint32_t *rows,
                        const uint32_t *versions, uint32_t words);

/* Fills `replicator->cell`. A hidden value is its default, and a reference to a hidden entity is none. */
uint8_t *rt_view_cell(rt_replicator *replicator, uint32_t plane, uint32_t row);

/* Writes consecutive elements of a pool's column in the view's image, with the same care for references. */
void rt_view_put_elements(const rt_replicator *replicator, rt_writer *to, uint32_t plane, rt_run places);

#endif
