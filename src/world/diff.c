#include "bits.h"
#include "values.h"

#include <retick/diff.h>
#include <string.h>

/* A bit for each of up to 32 four-byte values that differs. Free of branches, since most columns are these.
 */
static uint32_t different_words(const uint8_t *now, const uint8_t *before, uint32_t count, bool floats) {
    const uint32_t magnitude = floats ? 0x7fffffff : 0;
    const uint32_t infinity = 0x7f800000;
    uint32_t bits = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t a;
        uint32_t b;
        memcpy(&a, now + i * sizeof a, sizeof a);
        memcpy(&b, before + i * sizeof b, sizeof b);
        const bool both_nan = rt_min(a & magnitude, b & magnitude) > infinity;
        bits |= (uint32_t)(a != b && !both_nan) << i;
    }
    return bits;
}

static uint32_t different_rows(const uint8_t *now, const uint8_t *before, uint32_t count, uint32_t type,
                               uint32_t length) {
    const size_t row_bytes = (size_t)rt_type_bytes(type) * length;
    if (row_bytes == sizeof(uint32_t)) return different_words(now, before, count, type == RT_FLOAT32);
    uint32_t bits = 0;
    for (size_t i = 0; i < count; i++) {
        if (!rt_values_equal(now + i * row_bytes, before + i * row_bytes, type, length)) bits |= 1U << i;
    }
    return bits;
}

void rt_diff_rows(const void *column, void *shadow, uint32_t type, uint32_t length, uint32_t first_row,
                  uint32_t row_count, uint32_t *changed) {
    const size_t row_bytes = (size_t)rt_type_bytes(type) * length;
    const uint32_t end = first_row + row_count;
    for (uint32_t row = first_row; row < end; row = (row | 31) + 1) {
        const uint32_t count = rt_min(end, (row | 31) + 1) - row;
        const uint8_t *now = (const uint8_t *)column + row * row_bytes;
        uint8_t *before = (uint8_t *)shadow + row * row_bytes;
        if (rt_bytes_equal(now, before, count * row_bytes)) continue;
        changed[row / 32] |= different_rows(now, before, count, type, length) << (row % 32);
        memcpy(before, now, count * row_bytes);
    }
}
