#include "wire.h"

#include "rollback/hash.h"
#include "world/arena.h"
#include "world/values.h"

#include <retick/timeline.h>
#include <string.h>

/* These are called from many places, and a copy in each would double the size of the encoders. */
#define SHARED __attribute__((noinline))

SHARED uint8_t *rt_reserve(rt_writer *to, size_t bytes) {
    to->size += (uint32_t)bytes;
    return to->size <= to->capacity ? to->bytes + to->size - bytes : NULL;
}

SHARED void rt_put(rt_writer *to, const void *data, size_t bytes) {
    uint8_t *at = rt_reserve(to, bytes);
    if (at != NULL) memcpy(at, data, bytes);
}

SHARED void rt_put_varint(rt_writer *to, uint64_t value) {
    do {
        uint8_t *at = rt_reserve(to, 1);
        if (at != NULL) *at = (uint8_t)((value & 0x7f) | (value > 0x7f ? 0x80 : 0));
        value >>= 7;
    } while (value != 0);
}

SHARED void rt_expect(rt_reader *from, bool condition) {
    if (!condition) *from = (rt_reader){.failed = true};
}

SHARED const uint8_t *rt_take(rt_reader *from, uint64_t bytes) {
    rt_expect(from, bytes <= from->left);
    if (from->failed) return NULL;
    from->left -= (size_t)bytes;
    from->next += bytes;
    return from->next - bytes;
}

SHARED void rt_take_into(rt_reader *from, void *data, size_t bytes) {
    const uint8_t *at = rt_take(from, bytes);
    if (at != NULL) memcpy(data, at, bytes);
}

SHARED uint64_t rt_take_varint(rt_reader *from) {
    uint64_t value = 0;
    for (uint32_t shift = 0;; shift += 7) {
        const uint8_t *at = rt_take(from, 1);
        if (at == NULL) return 0;
        rt_expect(from, shift < 63 || *at <= 1);
        value |= (uint64_t)(*at & 0x7f) << shift;
        if (*at <= 0x7f) return from->failed ? 0 : value;
    }
}

SHARED uint32_t rt_take_up_to(rt_reader *from, uint32_t highest) {
    const uint64_t value = rt_take_varint(from);
    rt_expect(from, value <= highest);
    return from->failed ? 0 : (uint32_t)value;
}

/* A list's first number. A higher one is one more than its length. */
enum { NO_ROWS, SAME_ROWS };
enum { MAX_LOW_BITS = 22 };

/* The gaps between rows are Rice-coded: the high part in unary, and then this many low bits. */
static uint32_t low_bits_for(const rt_row_list *list) {
    return 31 - (uint32_t)__builtin_clz((list->rows[list->count - 1] + 1) / list->count);
}

SHARED void rt_put_rows(rt_writer *to, const rt_row_list *list, rt_row_list *previous) {
    const size_t bytes = list->count * sizeof *list->rows;
    if (list->count == 0 ||
        (list->count == previous->count && rt_bytes_equal(list->rows, previous->rows, bytes))) {
        previous->count = list->count;
        rt_put_varint(to, list->count == 0 ? NO_ROWS : SAME_ROWS);
        return;
    }
    memcpy(previous->rows, list->rows, bytes);
    previous->count = list->count;
    const uint32_t low_bits = low_bits_for(list);
    rt_put_varint(to, list->count + 1);
    rt_put_varint(to, low_bits);
    uint64_t pending = 0;
    uint32_t pending_bits = 0;
    for (uint32_t i = 0, next_row = 0; i < list->count; next_row = list->rows[i++] + 1) {
        const uint32_t gap = list->rows[i] - next_row;
        for (pending_bits += gap >> low_bits; pending_bits >= 8; pending_bits -= 8, pending >>= 8)
            rt_put(to, &pending, 1);
        pending |= (uint64_t)((gap & ((1U << low_bits) - 1)) << 1 | 1) << pending_bits;
        pending_bits += low_bits + 1;
    }
    rt_put(to, &pending, (pending_bits + 7) / 8);
}

/* False if the bytes run out, or a row is not below `end_row`. */
static bool take_gaps(rt_reader *from, const rt_row_list *list, uint32_t low_bits, uint32_t end_row) {
    const uint8_t *next = from->next;
    const uint8_t *end = next + from->left;
    uint32_t pending = 0;
    uint32_t pending_bits = 0;
    uint64_t row = 0;
    for (uint32_t *out = list->rows, *last = out + list->count; out < last; *out++ = (uint32_t)row++) {
        for (; pending == 0; pending = *next++, pending_bits = 8) {
            if (next == end) return false;
            row += pending_bits << low_bits;
        }
        const uint32_t high = rt_lowest_bit(pending);
        pending >>= high + 1;
        for (pending_bits -= high + 1; pending_bits < low_bits; pending_bits += 8) {
            if (next == end) return false;
            pending |= (uint32_t)*next++ << pending_bits;
        }
        row += high << low_bits | (pending & ((1U << low_bits) - 1));
        pending >>= low_bits;
        pending_bits -= low_bits;
        if (row >= end_row) return false;
    }
    return rt_take(from, (uint64_t)(next - from->next)) != NULL;
}

SHARED void rt_take_rows(rt_reader *from, rt_row_list *list, uint32_t end_row) {
    const uint32_t code = rt_take_up_to(from, end_row + 1);
    if (code == NO_ROWS) list->count = 0;
    if (code > SAME_ROWS) {
        const uint32_t low_bits = rt_take_up_to(from, MAX_LOW_BITS);
        list->count = code - 1;
        rt_expect(from, !from->failed && take_gaps(from, list, low_bits, end_row));
    }
    rt_expect(from, from->failed || list->count == 0 || list->rows[list->count - 1] < end_row);
    if (from->failed) list->count = 0;
}

static uint64_t checksum_of(const uint8_t *bytes, size_t size) {
    const size_t start = offsetof(rt_envelope, schema_hash);
    return rt_hash_bytes(bytes + start, size - start);
}

void rt_envelope_begin(rt_writer *to, uint32_t magic, const rt_world *world, uint32_t tick, uint32_t detail) {
    const rt_envelope envelope = {magic, RT_WIRE_VERSION, 0, world->desc->schema_hash, tick, detail};
    rt_put(to, &envelope, sizeof envelope);
}

void rt_envelope_seal(rt_writer *to) {
    if (to->size > to->capacity) return;
    const uint64_t checksum = checksum_of(to->bytes, to->size);
    memcpy(to->bytes + offsetof(rt_envelope, checksum), &checksum, sizeof checksum);
}

SHARED rt_error rt_envelope_open(rt_reader *from, uint32_t magic, rt_envelope *envelope) {
    const rt_reader whole = *from;
    const bool delta = magic == RT_DELTA_MAGIC;
    *envelope = (rt_envelope){0};
    rt_take_into(from, envelope, sizeof *envelope);
    if (envelope->magic != magic) return delta ? RT_ERROR_NOT_A_DELTA : RT_ERROR_NOT_A_SNAPSHOT;
    if (envelope->version != RT_WIRE_VERSION) return RT_ERROR_STATE_VERSION;
    if (envelope->checksum == checksum_of(whole.next, whole.left) && envelope->tick <= RT_MAX_TICK)
        return RT_OK;
    return delta ? RT_ERROR_DELTA_DAMAGED : RT_ERROR_SNAPSHOT_DAMAGED;
}
