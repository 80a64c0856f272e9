#ifndef RETICK_PHYSICS2D_WORLD_PHYSICS_H
#define RETICK_PHYSICS2D_WORLD_PHYSICS_H

/*
 * The state's columns, and the memory beside them. That memory is either a step's own, or a cache that
 * decides how fast something is found and never what is found, or in which order.
 */

#include "physics2d/geometry/manifold.h"
#include "records.h"
#include "scene/tree.h"

/* Past this, a position, a size or any other number that a game gives is clamped or refused. */
static const float RT_FARTHEST = 1e6F;

/* The settings, checked, with lengths in the game's units. */
typedef struct tuning {
    vec2 gravity;
    vec2 up;
    float meter;
    float slop;    /* Half a centimetre. */
    float seconds; /* Of a step. */
    uint32_t sub_steps;
    bool sleep;
} tuning;

/* A shape in its body's frame. */
typedef struct part {
    rt_shape2d shape;
    float thickness;  /* Half of a chain's shortest link. */
    const vec2 *path; /* A chain's points, with none repeated. */
    uint32_t path_length;
    hull hull;
} part;

/* A list of shapes, and what follows from it. */
typedef struct model {
    uint32_t id;
    uint32_t first_word, word_count;
    const part *parts;
    uint32_t part_count, proxy_count;
    vec2 centre;
    float mass;     /* With a unit taken as a metre. Zero if no shape has any. */
    float gyration; /* The inertia over the mass. */
    float reach, thickness;
    bool has_sensor, has_one_way, in_use;
} model;

typedef struct model_cache {
    uint32_t *words; /* A copy of the shapes table. */
    uint32_t word_count;
    model *models;
    uint32_t model_count;
    uint32_t sensor_count, one_way_count; /* Of the models that have one. */
    part *parts;
    uint32_t part_count;
    vec2 *points;
    uint32_t *by_id; /* Open addressing: a model's place plus 1, or 0. */
    uint32_t id_mask;
    uint32_t *draft; /* Room for a list that is being made. */
} model_cache;

/* A convex shape or a chain's link, where it stands. Its hull is turned, and is relative to `origin`. */
typedef struct proxy {
    uint32_t row;
    uint32_t slot; /* Of its body; 0 if that is settled. */
    uint16_t shape, link;
    uint8_t type;
    bool awake, sensor, chain;
    const part *part;
    uint32_t leaf;
    vec2 origin;
    hull hull;
    turn turn;
    neighbours next;
} proxy;

typedef struct proxy_set {
    proxy *proxies;
    rt_tree tree;
} proxy_set;

/* A body as the step found it. */
typedef struct body {
    uint32_t row;
    uint8_t type;
    bool awake;
    bool jointed;  /* To a body that it must not collide with. */
    bool squeezed; /* So deep in a wall that a small move could take it through. */
    bool carried;  /* By a kinematic body that moves. */
    bool sunk;     /* As one of its contacts was in the last step. */
    const model *model;
    const proxy *proxies;
    vec2 origin, arm; /* It turns about their sum: the centre of mass if it is dynamic, or else the origin. */
    turn turn;
    float angle;
} body;

/*
 * Bodies that have rested for a while are settled: they are in a tree that is seldom built, and a step only
 * checks that nothing has written them. The others are loose, and are placed anew by each step.
 */
typedef struct placement {
    proxy_set loose, settled;
    uint32_t capacity; /* Proxies in both together. */
    body *bodies;      /* The loose ones by ascending row, from slot 1. */
    uint32_t slot_end;
    uint32_t *slot_of_row;
    uint32_t *settled_bits;
    uint32_t word_end; /* No body, and no settled bit, is beyond. */
    uint32_t settled_count, settled_proxy_count;
    uint32_t *first_proxy_of_row;
    watched as_settled;
    uint64_t wasted_work; /* Since the settled tree was built, on what it would have spared. */
    float meter;
    uint32_t restores;
    bool placed; /* Whether `bodies` is of the models as they are. */
    /* A query trusts the trees while these hold. */
    bool fresh;
    uint32_t fresh_tick;
    uint64_t fresh_epochs;
} placement;

typedef struct contact_key {
    uint32_t a, b, parts;
} contact_key;

/* The gap of a second point that is not there. */
static const float RT_NO_POINT = 1e20F;

typedef struct contact {
    /* The solver reads these sixteen numbers as four vectors. */
    vec2 normal, a_to_b; /* The latter is between the centres of mass. */
    vec2 arms[2];        /* From the centre of `a`. */
    float gaps[2], friction, surface_speed;
    float forces[3], restitution;

    contact_key key;
    uint32_t slot_a, slot_b;
    vec2 centre_a;
    float closing_speed; /* Before the solver, if that had to push. */
    uint8_t flags;
    uint8_t colour;
    bool moves_a, moves_b;
} contact;

typedef struct proxy_pair {
    const proxy *a, *b;
} proxy_pair;

/* An item to sort has an index in this many low bits. */
enum { RT_INDEX_BITS = 20, RT_INDEX_MASK = (1 << RT_INDEX_BITS) - 1 };

struct rt_physics {
    rt_world *world;
    double fps;
    tuning tuning;
    rt_physics_problem problem;

    transform_columns transform;
    body_columns body;
    character_columns character;
    refs_columns refs;
    watched live;
    settings_columns settings;
    ledger_columns ledger;
    shapes_columns shapes;
    joints_columns joints;
    contacts_columns awake_contacts, resting_contacts;
    events_columns events;

    model_cache models;
    placement placement;

    uint64_t *items, *spare_items;
    proxy_pair *pairs; /* In the order of `items`. */
    uint32_t pair_count, pair_capacity;
    contact *contacts, *spare_contacts;
    uint32_t contact_count;
    uint64_t *uncolliding; /* The sorted pairs of rows that a joint keeps from colliding. */
    uint32_t uncolliding_count;
    uint32_t *islands_to_wake; /* A bit for each. */
    bool waking, searching;    /* Whether a bit is set, and whether resting contacts may name others. */
    uint32_t *island_of_slot;
    const proxy **found;
    rt_hit2d *hits, *unsorted_hits;
    struct solver *solver;
};

static inline rt_error rt_physics_fail(rt_physics *physics, rt_error error, int32_t entity,
                                       const char *text) {
    physics->problem = (rt_physics_problem){text, entity, -1};
    return error;
}

static inline bool rt_is_body(const rt_physics *physics, int32_t entity) {
    const rt_world *world = physics->world;
    return (uint32_t)entity < world->row_count &&
           rt_bit(world->groups[RT_COMPONENT_GROUPS + RT_BODY_COMPONENT].members, (uint32_t)entity);
}

/* Such a body is moved by `rt_physics_move`, and the step leaves it where it is. */
static inline bool rt_is_character(const rt_physics *physics, uint32_t row) {
    return physics->body.type[row] == RT_KINEMATIC_BODY &&
           rt_bit(physics->world->groups[RT_COMPONENT_GROUPS + RT_CHARACTER_COMPONENT].members, row);
}

static inline body_status rt_status_of(const rt_physics *physics, uint32_t row) {
    return row < physics->world->row_count ? (body_status)(physics->refs.status[row] & 3) : RT_NEW;
}

static inline bool rt_is_finite(float value) {
    return fabsf(value) < INFINITY;
}

static inline vec2 rt_within_world(vec2 point) {
    const rt_f32x4 lanes = rt_lanes_min(rt_lanes_max((rt_f32x4){point.x, point.y}, rt_splat(-RT_FARTHEST)),
                                        rt_splat(RT_FARTHEST));
    return (vec2){lanes[0], lanes[1]};
}

/* A number from the state, as 0 unless it is within a limit. */
static inline float rt_trusted(float value, float limit) {
    return fabsf(value) <= limit ? value : 0;
}

/* Reads the settings into `tuning`. */
rt_error rt_physics_tune(rt_physics *physics);

/* Fails unless the entity is a body. */
rt_error rt_physics_require_body(rt_physics *physics, int32_t entity);

/* `rt_table_resize`, with no entity to blame. */
rt_error rt_physics_resize(rt_physics *physics, const record *table, uint32_t length);

#endif
