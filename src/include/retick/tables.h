#ifndef RETICK_TABLES_H
#define RETICK_TABLES_H

/*
 * Records whose rows come and go. The rows in use are those below the length, and the rest are zero. A
 * `table` is its record's number, so `rt_column` and `rt_reference_set` reach its fields. Columns never move.
 * A call that fails changes nothing.
 */

#include <retick/world.h>

/* Where the length is kept, or NULL if the record is not a table. */
RT_EXPORT const uint32_t *rt_table_length(const rt_world *world, uint32_t table);

/* Opens `count` rows with the defaults before `row`, which may be the length. Later rows move up. */
RT_EXPORT rt_error rt_table_insert(rt_world *world, uint32_t table, int32_t row, int32_t count);

/* Lets go of what the rows owned, and moves the later ones down. */
RT_EXPORT rt_error rt_table_remove(rt_world *world, uint32_t table, int32_t row, int32_t count);

/* Moves only the last row, into the place of the one removed. */
RT_EXPORT rt_error rt_table_swap_remove(rt_world *world, uint32_t table, int32_t row);

/* Inserts or removes at the end. */
RT_EXPORT rt_error rt_table_resize(rt_world *world, uint32_t table, int32_t length);

typedef struct rt_overflow {
    uint32_t table;
    uint32_t rows; /* How many it would have had to hold. */
} rt_overflow;

/* The cause of the last `RT_ERROR_LIST_FULL` or `RT_ERROR_TABLE_FULL`, which a state, a delta or a snapshot
 * can give too. */
RT_EXPORT const rt_overflow *rt_table_overflow(const rt_world *world);

#endif
