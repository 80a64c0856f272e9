#ifndef RETICK_DIFF_H
#define RETICK_DIFF_H

#include <retick/world.h>

/*
 * Compares some rows of a column with a copy of it, sets the bit in `changed` of each row that differs, and
 * brings the copy up to date. A row is `length` elements of the `rt_type`; all NaNs count as one value.
 */
RT_EXPORT void rt_diff_rows(const void *column, void *shadow, uint32_t type, uint32_t length,
                            uint32_t first_row, uint32_t row_count, uint32_t *changed);

#endif
