#ifndef RETICK_WORLD_ENTITIES_H
#define RETICK_WORLD_ENTITIES_H

#include "arena.h"

/* Removes each entity that lost its last strong reference, and so on down. */
void rt_entities_retire(rt_world *world);

/* Makes the rows that died this tick free to take. */
void rt_entities_recycle(rt_world *world);

/* Forgets the tick's bookkeeping, after the arena has been replaced. */
void rt_entities_reset(rt_world *world);

#endif
