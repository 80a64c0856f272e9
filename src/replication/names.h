#ifndef RETICK_REPLICATION_NAMES_H
#define RETICK_REPLICATION_NAMES_H

/*
 * The handles by which one client knows entities. Private ones follow only from what that client has seen: an
 * entity that comes into view takes the lowest row of its shard that is free there, and a version
 * from the tick.
 */

#include "world/arena.h"

#include <retick/entities.h>

typedef struct rt_names {
    bool are_private;
    uint32_t first_version;    /* That of tick 0. */
    uint32_t *named;           /* The rows that have a name now. The rest keep their last. */
    uint32_t *renamed;         /* Those that have been given one since the last delta. */
    uint32_t *bearer_versions; /* Of the entities that were given them. */
    uint32_t *rows, *versions; /* The names. */
    uint32_t *taken, *bearers; /* By the client's rows: a bit, and the row here. */
    uint32_t *bits;            /* Room to work in. */
} rt_names;

struct rt_replicator;

void rt_names_create(rt_names *names, rt_world *world, bool *full);

/* Names what has come into the open view, and frees the names of what has left it. */
void rt_names_update(rt_names *names, struct rt_replicator *replicator, uint32_t tick);

rt_handle rt_handle_at(const rt_world *world, uint32_t row, uint32_t version);

/* A set of rows as the client numbers them, by `rows`. It lasts until the next call. */
const uint32_t *rt_names_translate(const rt_names *names, const uint32_t *bits, uint32_t words,
                                   const uint32_t *rows);

#endif
