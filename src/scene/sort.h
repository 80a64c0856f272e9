#ifndef RETICK_SCENE_SORT_H
#define RETICK_SCENE_SORT_H

#include <stdint.h>
#include <string.h>

// A stable sort in linear time by bits [first_bit, first_bit + bit_count), above which all bits are zero.
// `spare` has room for `count` items.
void rt_sort_items(uint64_t *items, uint64_t *spare, uint32_t count, uint32_t first_bit, uint32_t bit_count);

static inline uint32_t rt_bit_width(uint32_t value) {
    return 32 - (uint32_t)__builtin_clz(value | 1);
}

// The bits of a float that is not negative rise with its value, and with its logarithm almost in proportion.
static inline uint32_t rt_float_key(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits & INT32_MAX;
}

#endif
