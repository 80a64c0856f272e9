#ifndef RETICK_WORLD_VALUES_H
#define RETICK_WORLD_VALUES_H

/* Values whose `rt_type` is known only at run time. None needs to be aligned. */

#include "conversion.h"

#include <stddef.h>
#include <string.h>

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "State and payloads are little-endian"
#endif

static inline bool rt_type_is_float(uint32_t type) {
    return type == RT_FLOAT32 || type == RT_FLOAT64;
}
static inline bool rt_type_is_reference(uint32_t type) {
    return type == RT_ENTITY || type == RT_OWNED;
}

/* `memcmp`, for equality alone; the C library's goes byte by byte in WebAssembly. */
bool rt_bytes_equal(const void *a, const void *b, size_t bytes);

/* Copies `width` bytes from each end, which overlap in the middle unless there are twice as many. */
#define RT_COPY_ENDS(to, from, bytes, width) \
    (memcpy(to, from, width), memcpy((to) + (bytes) - (width), (from) + (bytes) - (width), width))

/* `memcpy` leaves WebAssembly for the host, which costs more than a small shard's few rows take to copy. */
static inline void rt_bytes_copy(uint8_t *to, const uint8_t *from, size_t bytes) {
    if (bytes == 0) return;
    if (bytes > 64) {
        memcpy(to, from, bytes);
    } else if (bytes >= 32) {
        RT_COPY_ENDS(to, from, bytes, 32);
    } else if (bytes >= 16) {
        RT_COPY_ENDS(to, from, bytes, 16);
    } else if (bytes >= 8) {
        RT_COPY_ENDS(to, from, bytes, 8);
    } else if (bytes >= 4) {
        RT_COPY_ENDS(to, from, bytes, 4);
    } else {
        to[bytes / 2] = from[bytes / 2];
        RT_COPY_ENDS(to, from, bytes, 1);
    }
}

/* Equal bytes, or both NaN. */
bool rt_values_equal(const uint8_t *a, const uint8_t *b, uint32_t type, uint32_t count);

/* False means that there is no NaN; true, that there may be. */
bool rt_values_may_hold_nan(const uint8_t *values, uint32_t type, size_t bytes);

/* Gives every NaN the same bits. */
void rt_values_canonicalise(uint8_t *values, uint32_t type, size_t bytes);

#endif
