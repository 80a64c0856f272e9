#ifndef RETICK_WORLD_H
#define RETICK_WORLD_H

#include <retick/description.h>
#include <retick/error.h>
#include <retick/prng.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct rt_world rt_world;

/* Consecutive rows, so that a loop over them vectorises. */
typedef struct rt_run {
    uint32_t first, count;
} rt_run;

/* A set of rows, as ascending runs. */
typedef struct rt_rows {
    rt_run *runs;
    uint32_t run_count;
    uint32_t row_count;
} rt_rows;

/* Writes out each row of the set. */
RT_EXPORT void rt_rows_list(const rt_rows *rows, int32_t *out);

/* The memory that a world needs, or 0 if the description is outside the limits. */
RT_EXPORT double rt_world_bytes(const rt_world_desc *desc);

/*
 * Builds a world in `memory`, which is `rt_world_bytes` long and zero. Only what becomes live is ever
 * touched. The world is then in setup, until `rt_world_start`. NULL if it would need more than 2 GiB.
 */
RT_EXPORT rt_world *rt_world_create(const rt_world_desc *desc, void *memory);

/* The values of one field: element `i` of a row or player slot is at `row * length + i`. */
RT_EXPORT void *rt_column(rt_world *world, uint32_t record, uint32_t field);

RT_EXPORT rt_prng *rt_world_prng(rt_world *world);

/* The tick being simulated, or between ticks the last one. */
RT_EXPORT uint32_t rt_world_tick(const rt_world *world);

/* A counter that changes whenever an entity or a component comes or goes. */
RT_EXPORT const uint32_t *rt_world_epoch(const rt_world *world);

/* Zeroed memory that lasts as long as the world and is not state. NULL when there is none left. */
RT_EXPORT void *rt_scratch_alloc(rt_world *world, uint32_t bytes);

/*
 * Zeroed memory that is state: it rolls back, is hashed and reaches a late joiner. A loaded state may put
 * any bytes there. NULL when there is none left, or after setup.
 */
RT_EXPORT void *rt_state_alloc(rt_world *world, uint32_t bytes);

/*
 * Tells history whether systems write a column directly. One that they do is saved on every tick. Any other
 * is compared, and saved if it has changed.
 */
RT_EXPORT void rt_column_declare(rt_world *world, uint32_t record, uint32_t field, bool written);

/*
 * Tells history whether game code has been given a record's columns. All are assumed to be lent. One that is
 * not cannot have been written directly, and needs no comparing.
 */
RT_EXPORT void rt_record_lend(rt_world *world, uint32_t record, bool lent);

#endif
