#ifndef RETICK_PHYSICS2D_WORLD_RECORDS_H
#define RETICK_PHYSICS2D_WORLD_RECORDS_H

/*
 * All of physics' state. schema/physics/engines.ts declares these records first in their sections, and each
 * struct here has a pointer for each field, in order. A loaded state may hold any bytes, so nothing read from
 * one is trusted as an index.
 */

#include "world/arena.h"

#include <retick/physics2d.h>

enum { RT_TRANSFORM_COMPONENT, RT_BODY_COMPONENT, RT_CHARACTER_COMPONENT, RT_REFS_COMPONENT };
enum { RT_SETTINGS_SINGLETON, RT_LEDGER_SINGLETON };
enum { RT_SHAPES_TABLE, RT_JOINTS_TABLE, RT_CONTACTS_TABLE, RT_RESTING_TABLE, RT_EVENTS_TABLE };

/* What follows a record's columns. */
typedef struct record {
    rt_plane *planes;
    const uint32_t *length; /* Of a table. */
    uint32_t number, reserve;
} record;

/* A column, after telling history that it changes. */
#define EDIT(columns, field)                                                                        \
    ((columns).record.planes[offsetof(__typeof__(columns), field) / sizeof(void *)].written = true, \
     (columns).field)

typedef struct transform_columns {
    float *x, *y, *rotation;
    record record;
} transform_columns;

typedef struct body_columns {
    uint8_t *type;
    uint32_t *shapes; /* The id of a list in the shapes table, or 0 for none. */
    float *velocity_x, *velocity_y, *angular_velocity;
    float *linear_damping, *angular_damping, *gravity_scale;
    uint8_t *fixed_rotation, *bullet, *can_sleep;
    record record;
} body_columns;

typedef struct character_columns {
    float *max_slope, *step_height, *push_force;
    uint8_t *drop_through, *on_ground, *on_wall, *on_ceiling;
    float *ground_normal_x, *ground_normal_y, *wall_normal_x, *wall_normal_y;
    rt_handle *ground;
    rt_pose2d *ground_pose; /* When the character last went along with it. */
    record record;
} character_columns;

/* A body that has not been through a step reads as new, and so does one that has been removed. */
typedef enum body_status { RT_NEW, RT_AWAKE, RT_RESTING, RT_STIRRED } body_status;

enum { RT_WATCHED_WORDS = 5, RT_WATCHED_BYTES = 3 };

/* The values that wake a resting body when they change: the pose, gravityScale and shapes; type,
 * fixedRotation and canSleep. */
typedef struct watched {
    uint32_t *words[RT_WATCHED_WORDS];
    uint8_t *bytes[RT_WATCHED_BYTES];
} watched;

typedef struct refs_columns {
    watched at_rest;
    uint8_t *status;      /* A `body_status`. */
    uint16_t *still_time; /* In tenths of a millisecond. */
    uint32_t *island;     /* Of a sleeping body: the lowest row that fell asleep with it. */
    float *force_x, *force_y, *torque;
    record record;
} refs_columns;

typedef struct settings_columns {
    float *gravity_x, *gravity_y, *units_per_meter, *time_scale;
    uint8_t *sub_steps, *sleep;
    record record;
} settings_columns;

typedef struct ledger_columns {
    float *settings;   /* Those that wake every body when they change, as the last step had them. */
    uint32_t *resting; /* How many bodies the last step left so. Fewer means that one has been removed. */
    uint32_t *last_joint;
    uint32_t *shape_words_kept; /* By the last sweep of the shapes table. */
    record record;
} ledger_columns;

typedef struct shapes_columns {
    uint32_t *word;
    record record;
} shapes_columns;

/* A joint's geometry, in the frames of its bodies. */
typedef struct joint_frame {
    rt_vec2 anchor_a, anchor_b, axis;
    float angle;
} joint_frame;

/* Forces are kept, and not impulses, so that they still hold when the step's length changes. */
typedef struct joint_forces {
    float locks[3], spring, motor, lower, upper;
    rt_vec2 total;
    float torque;
} joint_forces;

enum { RT_JOINT_COLLIDES = 1, RT_JOINT_GROUNDED = 2 };

/* By ascending id. */
typedef struct joints_columns {
    uint32_t *id;
    rt_handle *a, *b;
    uint8_t *type, *flags;
    joint_frame *frame;
    rt_joint_settings *settings;
    joint_forces *forces;
    record record;
} joints_columns;

enum {
    RT_TOUCHING = 1,
    RT_SENSOR_ON_A = 2,
    RT_SENSOR_ON_B = 4,
    RT_PASSING = 8, /* Through a one-way shape. */
    RT_TWO_POINTS = 16,
    RT_SUNK = 32, /* Held by a one-way shape, but still being pushed out of it. */
    RT_SENSING = RT_SENSOR_ON_A | RT_SENSOR_ON_B,
};

enum { RT_LINK_BITS = 12, RT_SHAPE_BITS = 10 };

/* By ascending `a`, `b` and `parts`, with `a` below `b`. A contact rests when both of its bodies do. */
typedef struct contacts_columns {
    uint32_t *a, *b;
    uint32_t *parts; /* The shape of `a`, that of `b`, and the link of whichever is a chain. */
    uint8_t *flags;
    float (*forces)[3]; /* At each point along the normal, and of friction. */
    record record;
} contacts_columns;

typedef struct event_place {
    rt_vec2 point, normal;
    float speed;
} event_place;

typedef struct events_columns {
    uint8_t *type;
    rt_handle *a, *b;
    uint32_t *subject; /* The two shapes, or a joint's id. */
    event_place *place;
    record record;
} events_columns;

/* Tells history that any of a record's first columns may change. */
static inline void rt_record_edit(const record *of, uint32_t column_count) {
    for (uint32_t field = 0; field < column_count; field++) of->planes[field].written = true;
}

#define EDIT_ALL(columns) \
    rt_record_edit(&(columns).record, offsetof(__typeof__(columns), record) / sizeof(void *))

#endif
