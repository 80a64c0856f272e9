#ifndef RETICK_REPLICATION_H
#define RETICK_REPLICATION_H

/* Sending each client the part of a world that it may see. docs/formats.md gives the bytes. */

#include <retick/entities.h>

typedef enum rt_encoding {
    RT_NOT_SENT,
    RT_POD,
    RT_SERIALIZED,
    RT_GPU_HANDLE,
    RT_DELTA_COMPRESSED,
    RT_OPAQUE,
} rt_encoding;

typedef enum rt_condition {
    RT_ALWAYS,
    RT_OWNER_ONLY,
    RT_SKIP_OWNER,
    RT_SIMULATED_ONLY,
    RT_AUTONOMOUS_ONLY,
    RT_INITIAL_ONLY,
    RT_SERVER_AUTHORITY,
    RT_CLIENT_AUTHORITY,
    RT_MULTICAST,
} rt_condition;

typedef enum rt_authority { RT_SERVER_WRITES, RT_CLIENT_WRITES, RT_ANYONE_WRITES } rt_authority;

/* All but a fixed value keep how much of them is in use in the next plane. */
typedef enum rt_extent_kind { RT_WHOLE, RT_LIST, RT_STRING, RT_OPTION } rt_extent_kind;

typedef enum rt_route { RT_TO_OTHERS, RT_TO_CLIENT, RT_TO_SERVER } rt_route;

/* What lets a signal reach a client. Each allows what those before it do. */
typedef enum rt_reach {
    RT_NEVER,
    RT_WHEN_ROUTED,
    RT_WHEN_ABOUT_ENTITIES, /* It names at least one, and the client knows them all. */
    RT_UNLESS_ABOUT_HIDDEN,
} rt_reach;

/* An owner is a player slot, or one of these. */
enum { RT_OWNER_SERVER = -1, RT_OWNER_SHARED = -2 };

/* On a presence plane, a rule sends the component even to those who get none of its fields. */
typedef struct rt_plane_rule {
    const char *name;   /* What snapshots know the plane by. NULL leaves it out of them. */
    uint32_t max_bytes; /* Of an opaque value. */
    uint8_t encoding, condition, authority, extent;
} rt_plane_rule;

/* It must outlive the replicator. */
typedef struct rt_replication_desc {
    const rt_plane_rule *rules; /* One for each plane. */
    const rt_record_desc *signals;
    const uint8_t *reach; /* An `rt_reach` for each signal. */
    uint32_t signal_count;
    uint32_t owner_plane; /* The component field that holds each entity's owner, or 0 for none. */
    /* A component's field that names lists of shapes, and the table's that holds them. 0 if they are not
     * sent. */
    uint32_t shape_id_plane, shape_words_plane;
} rt_replication_desc;

typedef struct rt_replicator rt_replicator;

/* NULL if scratch is full. */
RT_EXPORT rt_replicator *rt_replicator_create(rt_world *world, const rt_replication_desc *desc);

RT_EXPORT int32_t rt_entity_owner(const rt_replicator *replicator, int32_t entity);

/* Whether a row's owner is sent the plane, or with `owner` false, whether other clients are. */
RT_EXPORT bool rt_plane_reaches(const rt_replicator *replicator, uint32_t plane, bool owner);

/* `row` is an entity, a player slot, or 0 for a singleton. The field's authority must allow it. */
RT_EXPORT bool rt_client_may_write(const rt_replicator *replicator, int32_t slot, uint32_t plane,
                                   int32_t row);

/* Records an event of an entity in the signal ledger. `slot` is its sender, or with `RT_TO_CLIENT` its
 * recipient. */
RT_EXPORT rt_error rt_event_route(rt_world *world, int32_t entity, uint32_t signal, uint32_t route,
                                  int32_t slot, bool reliable, const uint8_t *payload,
                                  uint32_t payload_bytes);

/* What one client has been sent. */
typedef struct rt_baseline rt_baseline;

typedef struct rt_delta_counts {
    uint32_t spawns, despawns, additions, removals, changes, events;
} rt_delta_counts;

/* An event, or a value for the game's own codec. */
typedef struct rt_delta_item {
    uint32_t plane; /* 0 for an event. */
    uint32_t row;   /* For an event, its signal. */
    uint32_t tick;
    const uint8_t *data;
    uint32_t size; /* In bytes, but in elements for a value that has yet to be encoded. */
} rt_delta_item;

/* The base of a delta that starts from nothing. */
#define RT_NO_BASE UINT32_MAX

/* NULL if scratch is full. */
RT_EXPORT rt_baseline *rt_baseline_create(rt_replicator *replicator);

/*
 * For another client, before a reset. With `private_names` it gets handles of its own, which say nothing of
 * the entities that it does not see. Their versions are `first_version` and the tick. A new baseline gives
 * the world's.
 */
RT_EXPORT void rt_baseline_forget_names(rt_baseline *baseline, bool private_names, uint32_t first_version);

/*
 * Makes the next delta start from nothing, and repeat the reliable events after `heard_tick`. For another
 * client, or after a state is loaded, that must be `RT_NO_BASE`.
 */
RT_EXPORT void rt_baseline_reset(rt_baseline *baseline, int32_t slot, uint32_t heard_tick);

/*
 * Looks at each verified tick, before its signals are delivered, and queues its events. `relevant` has a bit
 * for each row, or is NULL for all. Returns the most bytes that its delta can take.
 */
RT_EXPORT double rt_baseline_observe(rt_baseline *baseline, const uint32_t *relevant, bool reliable_only);

/* Writes the tick just observed. Put each opaque value that it lists, and then end it. */
RT_EXPORT const rt_delta_counts *rt_delta_begin(rt_baseline *baseline, uint8_t *out, uint32_t capacity);
RT_EXPORT const rt_delta_item *rt_delta_next_opaque(rt_baseline *baseline);
/* Room for the encoded bytes of the value last listed, at most its `max_bytes`. */
RT_EXPORT uint8_t *rt_delta_put_opaque(rt_baseline *baseline, uint32_t bytes);
RT_EXPORT uint32_t rt_delta_end(rt_baseline *baseline);
/* Two handles for each spawn of the delta just written: the client's, and then the world's. */
RT_EXPORT void rt_delta_list_spawns(const rt_baseline *baseline, rt_handle *out);

/* Changes nothing. After `RT_OK`, and while the bytes last, its items can be listed and it can be applied. */
RT_EXPORT rt_error rt_delta_check(rt_replicator *replicator, const uint8_t *bytes, uint32_t byte_count);
RT_EXPORT const rt_delta_item *rt_delta_next_item(rt_replicator *replicator);

/*
 * Begins the checked delta's tick and makes its changes. The caller writes the opaque values, and then ends
 * and verifies the tick. True if the delta replaced the whole world.
 */
RT_EXPORT bool rt_delta_apply(rt_replicator *replicator);

#endif
