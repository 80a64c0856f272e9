#ifndef RETICK_REPLICATION_PLACEMENT_H
#define RETICK_REPLICATION_PLACEMENT_H

/* Putting entities into a world under handles that another world chose. */

#include "replicator.h"

/* Stops counting strong references, so that entities can come and go in any order. */
void rt_placement_begin(rt_replicator *replicator);

/* Removes the row's entity, if it has one, whoever holds it. */
void rt_placement_evict(rt_replicator *replicator, uint32_t row);

/* Removes every entity, empties the tables, and gives singletons and player resources their defaults. */
void rt_placement_clear(rt_replicator *replicator);

/* Gives the row a new entity with no components. The caller sets its version. */
void rt_placement_create(rt_replicator *replicator, uint32_t row);

/* Counts the strong references again, and empties those that name no entity. */
void rt_placement_end(rt_replicator *replicator);

/* Removes the entities that the placement left with no owner. */
void rt_placement_retire(rt_replicator *replicator);

#endif
