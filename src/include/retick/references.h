#ifndef RETICK_REFERENCES_H
#define RETICK_REFERENCES_H

/*
 * `entity` fields are weak references: they read as none once their target is gone. `owned` fields and
 * retains are strong: their target cannot be removed, and despawns at the boundary after the last one goes.
 */

#include <retick/entities.h>

/* `row` is an entity, a player slot, a table's row, or 0 for a singleton. Gives `RT_NO_ENTITY` for none. */
RT_EXPORT int32_t rt_reference_get(const rt_world *world, uint32_t record, uint32_t field, int32_t row,
                                   uint32_t element);

/* A weak reference to a dead target becomes none; a strong one is refused. */
RT_EXPORT rt_error rt_reference_set(rt_world *world, uint32_t record, uint32_t field, int32_t row,
                                    uint32_t element, int32_t target);

RT_EXPORT rt_error rt_entity_retain(rt_world *world, int32_t entity);
RT_EXPORT rt_error rt_entity_release(rt_world *world, int32_t entity);

/* Owned fields and retains together. */
RT_EXPORT uint32_t rt_entity_strong_count(const rt_world *world, int32_t entity);

/*
 * Lists, in ascending order, the entities that own themselves through others and those that such a cycle
 * owns. `out` has room for every row. Returns how many there are.
 */
RT_EXPORT uint32_t rt_ownership_cycles(rt_world *world, int32_t *out);

#endif
