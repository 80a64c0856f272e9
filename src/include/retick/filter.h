#ifndef RETICK_FILTER_H
#define RETICK_FILTER_H

/* The live entities that have every included component and no excluded one, in ascending order. */

#include <retick/world.h>

typedef struct rt_filter rt_filter;

/* `terms` holds the included components and then the excluded. NULL for an unknown one, or a full scratch. */
RT_EXPORT rt_filter *rt_filter_create(rt_world *world, const uint32_t *terms, uint32_t include_count,
                                      uint32_t exclude_count);

/* The members now. They stay as they are until the filter is read again after a structural change. */
RT_EXPORT const rt_rows *rt_filter_rows(rt_world *world, rt_filter *filter);

/* The same members one by one, always at the same address. */
RT_EXPORT const int32_t *rt_filter_entities(rt_world *world, rt_filter *filter);

/* A number that changes whenever the members may have. */
RT_EXPORT uint32_t rt_filter_revision(rt_world *world, rt_filter *filter);

RT_EXPORT bool rt_filter_matches(const rt_world *world, const rt_filter *filter, int32_t entity);

/* Above any word's place in a world's memory. */
enum { RT_CURSOR_DISTURBED = 1 << 29 };

/* A word for the host's loops to count in. Every structural change sets `RT_CURSOR_DISTURBED` in it. */
RT_EXPORT uint32_t *rt_loop_cursor(rt_world *world);

#endif
