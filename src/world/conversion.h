#ifndef RETICK_WORLD_CONVERSION_H
#define RETICK_WORLD_CONVERSION_H

/*
 * Numbers of any `rt_type`, as doubles. A fix16 is its raw integer. A write does what a JavaScript typed
 * array does: a float is rounded, and an integer is truncated and wrapped.
 */

#include <retick/number_column.h>
#include <retick/world.h>

/* JavaScript's ToUint32: the whole part, modulo 2^32. */
static inline uint32_t rt_wrap(double value) {
    if (__builtin_fabs(value) < 0x1p63) return (uint32_t)(int64_t)value;
    if (!__builtin_isfinite(value)) return 0;
    return (uint32_t)(int64_t)(value - __builtin_trunc(value / 0x1p32) * 0x1p32);
}

/* One value, which need not be aligned. */
double rt_value_read(const uint8_t *at, uint32_t type);
void rt_value_write(uint8_t *at, uint32_t type, double value);

/* As `rt_value_read`, but a fix16 is the number that it stands for. */
double rt_value_meaning(const uint8_t *at, uint32_t type);

/* Runs of a column's elements, to and from values that lie end to end. */
void rt_values_gather(double *restrict values, const rt_number_column *column, const rt_run *runs,
                      uint32_t run_count);
void rt_values_scatter(const double *restrict values, const rt_number_column *column, const rt_run *runs,
                       uint32_t run_count);

#endif
