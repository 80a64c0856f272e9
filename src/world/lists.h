#ifndef RETICK_WORLD_LISTS_H
#define RETICK_WORLD_LISTS_H

/*
 * The state of a list field is a plane of counts, and a table of the elements with no gaps, in the order of
 * their rows. So equal lists have equal bytes. During a tick a list that outgrows its place moves to the
 * table's end, and leaves zeros. Packing closes the gaps before anything reads the state as a whole.
 */

#include "arena.h"

#include <retick/lists.h>

/* An edited list, and those after it up to the next such, which are still together and so move as one. */
typedef struct rt_stretch {
    rt_run edited, unedited;
    uint32_t border; /* Where the one will end and the others begin. */
} rt_stretch;

struct rt_list {
    rt_world *world;
    uint32_t count_plane, row_count;
    uint32_t length_plane, end_plane; /* The pool's columns are between these. */
    uint32_t reserve;
    uint32_t *counts;

    /* None of the rest is state. */
    bool indexed;     /* Whether `starts`, `end_row` and `total` are up to date. */
    bool scattered;   /* Whether any row is `edited`. */
    uint32_t total;   /* The sum of the counts. */
    uint32_t *starts; /* Where each row up to and with `end_row` began when last packed. */
    uint32_t end_row;
    uint32_t *edited;      /* A bit for each row whose length has changed since. */
    rt_run *rooms;         /* For each such row, the places that it may fill. */
    rt_stretch *stretches; /* While packing. */
    uint8_t *spare;        /* Room for the elements of one column. */
};

static inline bool rt_plane_counts_lists(const rt_plane *plane) {
    return plane->list != NULL && plane->domain != RT_DENSE && plane->info.role == RT_PLANE_FIELD;
}

static inline bool rt_list_of_entities(const rt_list *list) {
    return list->world->planes[list->count_plane].domain == RT_ROWS;
}

uint64_t rt_lists_bytes(const rt_world_desc *desc, uint32_t row_count);
void rt_lists_create(rt_world *world);

/* Writes where each row's list starts in a packed image, and then where the last ends. Gives how many rows.
 */
uint32_t rt_list_index(const rt_list *list, rt_image image, uint32_t *starts);

void rt_list_pack(rt_list *list);
void rt_lists_pack(const rt_world *world);

/* For when the planes are replaced with packed ones. */
void rt_lists_forget(const rt_world *world);

/* Gives a row's list only zero elements. */
rt_error rt_list_reset(rt_list *list, uint32_t row, uint32_t length);

/* Empties the lists that the rows have in a component. */
void rt_lists_clear(rt_world *world, const rt_group *group, rt_run rows);

/* Gives rows whose lists in a component are empty a copy of those of `source`. */
rt_error rt_lists_copy(rt_world *world, const rt_group *group, uint32_t source, rt_run rows);

#endif
