#include "sort.h"

enum { INSERTION_LIMIT = 40, WIDE_DIGIT_BITS = 12, NARROW_DIGIT_BITS = 8 };

static void insertion_sort(uint64_t *items, uint32_t count, uint32_t first_bit) {
    for (uint32_t next = 1; next < count; next++) {
        const uint64_t item = items[next];
        uint32_t place = next;
        for (; place > 0 && items[place - 1] >> first_bit > item >> first_bit; place--) {
            items[place] = items[place - 1];
        }
        items[place] = item;
    }
}

static void sort_by_digit(const uint64_t *from, uint64_t *to, uint32_t count, uint32_t shift, uint32_t bits) {
    uint32_t starts[1 << WIDE_DIGIT_BITS];
    const uint32_t last_digit = (1U << bits) - 1;
    memset(starts, 0, sizeof starts[0] << bits);
    for (uint32_t i = 0; i < count; i++) {
        starts[(from[i] >> shift) & last_digit]++;
    }
    for (uint32_t digit = 0, start = 0; digit <= last_digit; digit++) {
        const uint32_t size = starts[digit];
        starts[digit] = start;
        start += size;
    }
    for (uint32_t i = 0; i < count; i++) {
        to[starts[(from[i] >> shift) & last_digit]++] = from[i];
    }
}

// Never inlined, so that the histogram stays out of the stack frames of recursive callers.
__attribute__((noinline)) void rt_sort_items(uint64_t *items, uint64_t *spare, uint32_t count,
                                             uint32_t first_bit, uint32_t bit_count) {
    if (count <= INSERTION_LIMIT) {
        insertion_sort(items, count, first_bit);
        return;
    }
    const uint32_t widest = count < 1U << WIDE_DIGIT_BITS ? NARROW_DIGIT_BITS : WIDE_DIGIT_BITS;
    const uint32_t passes = (bit_count + widest - 1) / widest;
    const uint32_t digit_bits = (bit_count + passes - 1) / passes;
    uint64_t *from = items;
    uint64_t *to = spare;
    for (uint32_t pass = 0; pass < passes; pass++) {
        sort_by_digit(from, to, count, first_bit + pass * digit_bits, digit_bits);
        uint64_t *const sorted = to;
        to = from;
        from = sorted;
    }
    if (from != items) {
        memcpy(items, from, count * sizeof *items);
    }
}
