#ifndef RETICK_WORLD_OWNERSHIP_H
#define RETICK_WORLD_OWNERSHIP_H

/* The counting behind strong references. */

#include "arena.h"

#include <retick/references.h>

static inline bool rt_row_strongly_held(const rt_world *world, uint32_t row) {
    return rt_bit(world->groups[RT_STRONG_GROUP].members, row);
}

/* Counts every `owned` field of the rows as one more owner of its target, or as one fewer. */
void rt_ownership_count_planes(rt_world *world, uint32_t first, uint32_t end, rt_run rows, bool gained);

static inline void rt_ownership_count_fields(rt_world *world, uint32_t group, rt_run rows, bool gained) {
    const uint32_t first = world->groups[group].first_column;
    rt_ownership_count_planes(world, first, first + world->groups[group].column_count, rows, gained);
}

/* Calls `visit` with the handle in each `owned` field, of any record, that is in use and not empty. */
void rt_ownership_visit(const rt_world *world, bool components_only, void (*visit)(void *, rt_handle),
                        void *context);

/* Empties every reference that still names an earlier entity of the row. */
void rt_references_forget(rt_world *world, uint32_t row);

#endif
