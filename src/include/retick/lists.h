#ifndef RETICK_LISTS_H
#define RETICK_LISTS_H

/*
 * A list field gives each row of its record a list of any length. The elements of them all are in one pool,
 * which is a record with a column for each member. An element's `place` is its row there. A list's places are
 * consecutive, and last until any list of the field changes its length, or the system returns.
 *
 * A map is a list whose first column holds `int32_t` keys in ascending order.
 *
 * `row` is an entity, a player slot, or 0 for a singleton. A call that fails changes nothing.
 */

#include <retick/world.h>

/* A pool's columns are this many times as long as its reserve, for lists to grow in during a tick. */
enum { RT_POOL_SPREAD = 3 };

typedef struct rt_list rt_list;

/* NULL if the field is not a list. */
RT_EXPORT rt_list *rt_list_of(rt_world *world, uint32_t record, uint32_t field);

/* Zero for a row that lacks the field. */
int32_t rt_list_length(const rt_list *list, int32_t row);

/* -1 if there is no such element. */
RT_EXPORT int32_t rt_list_place(rt_list *list, int32_t row, int32_t index);

/* Replaces `removed` elements from `index` with `added` zero ones, and lets go of what the former owned. */
RT_EXPORT rt_error rt_list_splice(rt_list *list, int32_t row, int32_t index, int32_t removed, int32_t added);

/* The key's index, or else the complement of the index that it would have. */
RT_EXPORT int32_t rt_map_search(rt_list *map, int32_t row, int32_t key);

/* Adds the key with a zero value, unless the map has it. Gives its place, or a negated `rt_error`. */
RT_EXPORT int32_t rt_map_put(rt_list *map, int32_t row, int32_t key);

#endif
