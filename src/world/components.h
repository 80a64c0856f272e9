#ifndef RETICK_WORLD_COMPONENTS_H
#define RETICK_WORLD_COMPONENTS_H

#include "arena.h"

/* Takes a component's group from a row that has it. */
void rt_group_leave(rt_world *world, uint32_t group, uint32_t row);

/* The same for those of the rows that have it. */
void rt_group_leave_all(rt_world *world, uint32_t group, const rt_rows *rows);

/* Whether every one of the rows has, or lacks, its bit. */
bool rt_rows_all(const rt_world *world, const rt_rows *rows, const uint32_t *bits, bool value);

#endif
