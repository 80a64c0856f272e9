#ifndef RETICK_REPLICATION_WIRE_H
#define RETICK_REPLICATION_WIRE_H

/* The pieces that deltas and snapshots are made of. */

#include <retick/world.h>
#include <stddef.h>

/* Past its capacity a writer only counts. */
typedef struct rt_writer {
    uint8_t *bytes;
    uint32_t size, capacity;
} rt_writer;

/* Once it has failed, a reader gives only zeros and NULL. */
typedef struct rt_reader {
    const uint8_t *next;
    size_t left;
    bool failed;
} rt_reader;

enum { RT_MAX_VARINT_BYTES = 10 };

/* NULL past the capacity. */
uint8_t *rt_reserve(rt_writer *to, size_t bytes);
void rt_put(rt_writer *to, const void *data, size_t bytes);
void rt_put_varint(rt_writer *to, uint64_t value);

void rt_expect(rt_reader *from, bool condition);
const uint8_t *rt_take(rt_reader *from, uint64_t bytes);
void rt_take_into(rt_reader *from, void *data, size_t bytes);
uint64_t rt_take_varint(rt_reader *from);
uint32_t rt_take_up_to(rt_reader *from, uint32_t highest);

/* Ascending rows. */
typedef struct rt_row_list {
    uint32_t *rows;
    uint32_t count;
} rt_row_list;

/* The fields of one record mostly change together, so a list that repeats `previous` takes one byte. */
void rt_put_rows(rt_writer *to, const rt_row_list *list, rt_row_list *previous);

/* `list` holds the previous one, and has room for `end_row` rows. It is empty after a failure. */
void rt_take_rows(rt_reader *from, rt_row_list *list, uint32_t end_row);

typedef struct rt_envelope {
    uint32_t magic, version;
    uint64_t checksum; /* Of all that follows it. */
    uint64_t schema_hash;
    uint32_t tick;
    uint32_t detail; /* A delta's base tick; a snapshot's flags. */
} rt_envelope;

enum { RT_DELTA_MAGIC = 0x4c445452, RT_SNAPSHOT_MAGIC = 0x4e535452, RT_WIRE_VERSION = 1 };

void rt_envelope_begin(rt_writer *to, uint32_t magic, const rt_world *world, uint32_t tick, uint32_t detail);
void rt_envelope_seal(rt_writer *to);
rt_error rt_envelope_open(rt_reader *from, uint32_t magic, rt_envelope *envelope);

#endif
