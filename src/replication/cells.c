/* The encodings of one value. */

#include "replicator.h"

#include <string.h>

__attribute__((noinline)) uint32_t rt_cell_length(const rt_plane *plane, const rt_plane_rule *rule,
                                                  const uint8_t *cell) {
    if (rule->extent == RT_WHOLE) return plane->info.length;
    rt_cell_count count;
    memcpy(&count, cell + plane->row_bytes, sizeof count);
    return rule->extent == RT_OPTION ? count * plane->info.length : count;
}

__attribute__((noinline)) void rt_cell_resize(const rt_plane *plane, const rt_plane_rule *rule, uint8_t *cell,
                                              uint32_t count) {
    const rt_cell_count kept =
        (rt_cell_count)rt_min(count, rule->extent == RT_OPTION ? 1 : plane->info.length);
    memcpy(cell + plane->row_bytes, &kept, sizeof kept);
    const uint32_t used_bytes = rt_cell_length(plane, rule, cell) * rt_type_bytes(plane->info.type);
    memset(cell + used_bytes, 0, plane->row_bytes - used_bytes);
}

__attribute__((noinline)) void rt_cell_default(const rt_plane *plane, const rt_plane_rule *rule,
                                               uint8_t *cell) {
    memset(cell, 0, rt_cell_bytes(plane, rule));
    if (plane->defaults != NULL) memcpy(cell, plane->defaults, plane->row_bytes);
}

static uint64_t element_at(const uint8_t *at, uint32_t bytes) {
    uint64_t element = 0;
    memcpy(&element, at, bytes);
    return element;
}

void rt_cell_encode(rt_writer *to, const rt_plane *plane, const rt_plane_rule *rule, const uint8_t *cell,
                    const uint8_t *base) {
    const uint32_t size = rt_type_bytes(plane->info.type);
    const uint32_t length = rt_cell_length(plane, rule, cell);
    const uint32_t bytes = length * size;
    if (rule->encoding == RT_DELTA_COMPRESSED) {
        for (uint32_t at = 0; at < bytes; at += size)
            rt_put_varint(to, element_at(cell + at, size) ^ element_at(base + at, size));
    } else if (rule->extent == RT_LIST) {
        rt_put(to, &length, sizeof length);
        for (uint32_t at = 0; at < bytes; at += size) {
            rt_put(to, &size, sizeof size);
            rt_put(to, cell + at, size);
        }
    } else {
        if (rule->extent != RT_WHOLE) rt_put_varint(to, rule->extent == RT_OPTION ? length > 0 : length);
        rt_put(to, cell, bytes);
    }
}

static uint32_t take_word(rt_reader *from) {
    uint32_t word = 0;
    rt_take_into(from, &word, sizeof word);
    return word;
}

void rt_cell_decode(rt_reader *from, const rt_plane *plane, const rt_plane_rule *rule, uint8_t *cell) {
    const uint32_t size = rt_type_bytes(plane->info.type);
    if (rule->extent != RT_WHOLE) {
        const uint64_t count = rule->extent == RT_LIST ? take_word(from) : rt_take_varint(from);
        rt_expect(from, count <= (rule->extent == RT_OPTION ? 1 : plane->info.length));
        rt_cell_resize(plane, rule, cell, (uint32_t)count);
    }
    const uint32_t bytes = rt_cell_length(plane, rule, cell) * size;
    if (rule->encoding == RT_DELTA_COMPRESSED) {
        for (uint32_t at = 0; at < bytes; at += size) {
            const uint64_t flips = rt_take_varint(from);
            rt_expect(from, size == sizeof flips || flips >> (size * 8) == 0);
            const uint64_t element = element_at(cell + at, size) ^ flips;
            memcpy(cell + at, &element, size);
        }
    } else if (rule->extent == RT_LIST) {
        for (uint32_t at = 0; at < bytes; at += size) {
            rt_expect(from, take_word(from) == size);
            rt_take_into(from, cell + at, size);
        }
    } else {
        rt_take_into(from, cell, bytes);
    }
}
