#include "values.h"

#include <string.h>

typedef uint64_t u64x2 __attribute__((vector_size(16), aligned(1), may_alias));
typedef float f32x4 __attribute__((vector_size(16), aligned(1), may_alias));
typedef double f64x2 __attribute__((vector_size(16), aligned(1), may_alias));

enum { BLOCK_BYTES = 64, STRETCH_BYTES = 1024 };

/* Inlined at each of its callers, it would only make the module larger. */
__attribute__((noinline)) bool rt_bytes_equal(const void *a, const void *b, size_t bytes) {
    const uint8_t *left = a;
    const uint8_t *right = b;
    size_t at = 0;
    /* Testing a vector costs more than comparing a block, so it is done once for a stretch of them. */
    while (at + BLOCK_BYTES <= bytes) {
        const size_t end = bytes - at < STRETCH_BYTES ? bytes : at + STRETCH_BYTES;
        u64x2 different = {0, 0};
        for (; at + BLOCK_BYTES <= end; at += BLOCK_BYTES) {
            const u64x2 *x = (const u64x2 *)(left + at);
            const u64x2 *y = (const u64x2 *)(right + at);
            different |= (x[0] ^ y[0]) | (x[1] ^ y[1]) | (x[2] ^ y[2]) | (x[3] ^ y[3]);
        }
        if ((different[0] | different[1]) != 0) return false;
    }
    for (; at < bytes; at++) {
        if (left[at] != right[at]) return false;
    }
    return true;
}

static bool is_nan(const uint8_t *at, uint32_t type) {
    return __builtin_isnan(rt_value_read(at, type));
}

bool rt_values_equal(const uint8_t *a, const uint8_t *b, uint32_t type, uint32_t count) {
    const size_t size = rt_type_bytes(type);
    if (!rt_type_is_float(type)) return rt_bytes_equal(a, b, size * count);
    for (size_t at = 0; at < size * count; at += size) {
        if (!rt_bytes_equal(a + at, b + at, size) && !(is_nan(a + at, type) && is_nan(b + at, type)))
            return false;
    }
    return true;
}

/* A sum is NaN if any term is, and adding is the cheapest way to look at every value. */
#define SUM_BLOCKS(vector, values, bytes, sum)                                                 \
    do {                                                                                       \
        vector parts[4] = {{0}};                                                               \
        for (size_t at = 0; at < (bytes); at += BLOCK_BYTES) {                                 \
            for (size_t i = 0; i < 4; i++) parts[i] += ((const vector *)((values) + at))[i];   \
        }                                                                                      \
        const vector lanes = (parts[0] + parts[1]) + (parts[2] + parts[3]);                    \
        for (size_t i = 0; i < sizeof lanes / sizeof lanes[0]; i++) (sum) += (double)lanes[i]; \
    } while (0)

bool rt_values_may_hold_nan(const uint8_t *values, uint32_t type, size_t bytes) {
    const size_t in_blocks = bytes - bytes % BLOCK_BYTES;
    double sum = 0;
    if (type == RT_FLOAT32) {
        SUM_BLOCKS(f32x4, values, in_blocks, sum);
        for (size_t at = in_blocks; at < bytes; at += sizeof(float))
            sum += rt_value_read(values + at, RT_FLOAT32);
    } else if (type == RT_FLOAT64) {
        SUM_BLOCKS(f64x2, values, in_blocks, sum);
        for (size_t at = in_blocks; at < bytes; at += sizeof(double))
            sum += rt_value_read(values + at, RT_FLOAT64);
    }
    return __builtin_isnan(sum);
}

void rt_values_canonicalise(uint8_t *values, uint32_t type, size_t bytes) {
    static const uint32_t nan32 = 0x7fc00000;
    static const uint64_t nan64 = 0x7ff8000000000000;
    if (!rt_values_may_hold_nan(values, type, bytes)) return;
    const size_t size = rt_type_bytes(type);
    for (size_t at = 0; at < bytes; at += size) {
        if (is_nan(values + at, type))
            memcpy(values + at, type == RT_FLOAT32 ? (const void *)&nan32 : &nan64, size);
    }
}
