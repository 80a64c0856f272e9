#ifndef RETICK_WORLD_VALUES_H
#define RETICK_WORLD_VALUES_H

/* Values whose `rt_type` is known only at run time. None needs to be aligned. */

#include <retick/world.h>
#include <stddef.h>

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "State and payloads are little-endian"
#endif

static inline bool rt_type_is_float(uint32_t type) {
    return type == RT_FLOAT32 || type == RT_FLOAT64;
}
static inline bool rt_type_is_reference(uint32_t type) {
    return type == RT_ENTITY || type == RT_OWNED;
}

/* For numbers only, and for values that the type can hold. */
double rt_value_read(const uint8_t *at, uint32_t type);
void rt_value_write(uint8_t *at, uint32_t type, double value);

/* `memcmp`, for equality alone; the C library's goes byte by byte in WebAssembly. */
bool rt_bytes_equal(const void *a, const void *b, size_t bytes);

/* Equal bytes, or both NaN. */
bool rt_values_equal(const uint8_t *a, const uint8_t *b, uint32_t type, uint32_t count);

/* False means that there is no NaN; true, that there may be. */
bool rt_values_may_hold_nan(const uint8_t *values, uint32_t type, size_t bytes);

/* Gives every NaN the same bits. */
void rt_values_canonicalise(uint8_t *values, uint32_t type, size_t bytes);

#endif
