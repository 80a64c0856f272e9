#ifndef RETICK_DESCRIPTION_H
#define RETICK_DESCRIPTION_H

/* What a world is built from: the schema and the capacities. It must outlive the world. */

#include <stdint.h>

enum {
    RT_MAX_COMPONENTS = 1024,
    RT_MAX_FIELDS_PER_RECORD = 256,
    RT_MAX_ARRAY_LENGTH = 4096,
    RT_MAX_INPUT_TYPES = 256,
    RT_MAX_PAYLOAD_BYTES = 1024, /* Of a signal or a held input. */
    RT_MAX_INPUT_BYTES = 16384,  /* Of any other input. */
    RT_MAX_SHARDS = 1024,
    RT_MAX_ROWS = 1 << 22,
    RT_MAX_PLAYERS = 255,
    RT_MAX_WINDOW_TICKS = 1024,
};

typedef enum rt_type {
    RT_INT8,
    RT_INT16,
    RT_INT32,
    RT_UINT8,
    RT_UINT16,
    RT_UINT32,
    RT_FLOAT32,
    RT_FLOAT64,
    RT_FIX16,
    RT_BOOL,
    RT_ENTITY,
    RT_OWNED,
} rt_type;

typedef struct rt_field_desc {
    double min, max; /* What an input is clamped to, if `bounded`. */
    uint32_t bounded;
    uint32_t type;   /* An `rt_type`. */
    uint32_t length; /* Elements: 1 for a single value. */
    /* Set in an input if the next field without it, a `uint16` or a `bool`, says how much of this one is
     * used. */
    uint32_t counted;
    const double *defaults; /* One for each element, or NULL for zeros. */
} rt_field_desc;

enum {
    RT_RECORD_TRACKED = 1, /* A component whose changes are stamped. */
    RT_RECORD_HELD = 2,    /* An input that keeps its value. */
};

typedef struct rt_record_desc {
    const rt_field_desc *fields;
    uint32_t field_count;
    uint32_t flags;
} rt_record_desc;

typedef struct rt_signal_desc {
    /* 0xff for each byte of the payload that tells one event from another, and 0 for the rest. NULL for all.
     */
    const uint8_t *identity;
    uint32_t payload_bytes;
} rt_signal_desc;

/* At most `RT_MAX_ROWS` cells. Each field is one number, and no reference. */
typedef struct rt_grid_desc {
    uint32_t width, height;
} rt_grid_desc;

/* A `uint32` field of a component, singleton or player resource, which counts the elements of a list. */
typedef struct rt_list_desc {
    uint32_t record, field;
} rt_list_desc;

typedef struct rt_world_desc {
    uint64_t schema_hash;
    uint8_t seed[16];
    /* Components, then singletons, player resources, tables and grids. A record's number is its place here.
     */
    const rt_record_desc *records;
    uint32_t component_count, singleton_count, player_resource_count;
    const rt_record_desc *inputs;
    uint32_t input_count;
    const uint32_t *shard_rows;
    uint32_t shard_count;
    uint32_t max_players;
    uint32_t window_ticks;
    uint32_t input_capacity; /* Entries that the log holds at once. */
    uint32_t signal_bytes_per_tick;
    uint32_t state_bytes;          /* For `rt_state_alloc`. */
    uint32_t scratch_bytes;        /* For filters and `rt_scratch_alloc`. */
    const rt_signal_desc *signals; /* By type. Types beyond these can be emitted too. */
    uint32_t signal_count;
    const uint32_t *table_rows; /* The reserve of each table, at most `RT_MAX_ROWS`. */
    uint32_t table_count;
    const rt_grid_desc *grids;
    uint32_t grid_count;
    const rt_list_desc *lists; /* In the order of their fields. The last tables are their pools. */
    uint32_t list_count;
} rt_world_desc;

static inline uint32_t rt_type_bytes(uint32_t type) {
    static const uint8_t bytes[] = {1, 2, 4, 1, 2, 4, 4, 8, 4, 1, 8, 8};
    return bytes[type];
}

/* The size of a whole input or signal: its fields in order, with no padding. */
uint32_t rt_record_bytes(const rt_record_desc *record);

#endif
