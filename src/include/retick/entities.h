#ifndef RETICK_ENTITIES_H
#define RETICK_ENTITIES_H

/* An entity is its row. Shards divide the rows, in order, and each hands out its lowest free one. */

#include <retick/world.h>

/* `version << 32 | shard << 22 | index`. Versions run from 1 to 2^32 - 2, so neither of these is ever live.
 */
typedef uint64_t rt_handle;
#define RT_NO_HANDLE ((rt_handle)0)
#define RT_PLACEHOLDER_HANDLE UINT64_MAX

enum { RT_NO_ENTITY = -1, RT_HANDLE_INDEX_BITS = 22 };

/* The new row, or a negated `rt_error`. */
RT_EXPORT int32_t rt_entity_create(rt_world *world, uint32_t shard);

/* Creates all of them or none. `rt_entities_created` then has the rows. */
RT_EXPORT rt_error rt_entities_create(rt_world *world, uint32_t shard, uint32_t count);
RT_EXPORT const rt_rows *rt_entities_created(const rt_world *world);

/* The row can be taken again after the tick's boundary. */
RT_EXPORT rt_error rt_entity_remove(rt_world *world, int32_t entity);

/* Removes all of them, which must be alive, or none. */
RT_EXPORT rt_error rt_entities_remove(rt_world *world, const rt_rows *rows);

RT_EXPORT bool rt_entity_alive(const rt_world *world, int32_t entity);
RT_EXPORT uint32_t rt_entity_count(const rt_world *world);

/* `RT_NO_HANDLE` for a row that is not alive. */
RT_EXPORT rt_handle rt_entity_handle(const rt_world *world, int32_t entity);

/* `RT_NO_ENTITY` for any handle but that of a live entity. */
RT_EXPORT int32_t rt_entity_resolve(const rt_world *world, rt_handle handle);

/* The version of each row. It counts the entities that have lived there. */
RT_EXPORT const uint32_t *rt_entity_versions(const rt_world *world);

#endif
