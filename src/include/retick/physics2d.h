#ifndef RETICK_PHYSICS2D_H
#define RETICK_PHYSICS2D_H

/*
 * Rigid bodies in two dimensions, for a schema with `simulationType: physics2d`. A body is an entity with the
 * component RigidBody; its pose and velocity are columns, which systems read and write as any other. Lengths
 * are in the game's units, and angles in radians from +x towards +y.
 */

#include <retick/entities.h>

typedef struct rt_physics rt_physics;

typedef struct rt_vec2 {
    float x, y;
} rt_vec2;

typedef struct rt_pose2d {
    rt_vec2 position;
    float rotation;
} rt_pose2d;

typedef enum rt_body_type { RT_STATIC_BODY, RT_KINEMATIC_BODY, RT_DYNAMIC_BODY } rt_body_type;

/* NULL if the schema has no physics. In a system, write `RT_PHYSICS(game)`. */
RT_EXPORT_PHYSICS2D rt_physics *rt_physics_of(const rt_world *world);
#define RT_PHYSICS(game) rt_physics_of(rt_world_of(game))

/* What the last call that failed found wrong. */
typedef struct rt_physics_problem {
    const char *text; /* NULL if the error's own message says it all. */
    int32_t entity;   /* `RT_NO_ENTITY` if it concerns none. */
    int32_t shape;    /* The place in the list of shapes, or -1. */
} rt_physics_problem;

RT_EXPORT_PHYSICS2D const rt_physics_problem *rt_physics_last_problem(const rt_physics *physics);

/* ---- Shapes ---- */

enum {
    RT_MAX_POLYGON_POINTS = 8,
    RT_MAX_CHAIN_POINTS = 4096,
    RT_MAX_BODY_SHAPES = 1024,
};

typedef enum rt_shape_form { RT_FORM_CONVEX, RT_FORM_CHAIN, RT_FORM_LOOP } rt_shape_form;

/*
 * A convex shape is all within `radius` of its points' polygon: one point makes a circle, and two a capsule
 * or a segment. A chain is a line with no thickness through its points, and a loop is one that closes.
 */
typedef struct rt_shape2d {
    uint32_t form; /* An `rt_shape_form`. */
    uint32_t point_count;
    rt_pose2d pose; /* Of the points, on the body. */
    float radius;
    float density; /* Kilograms for each square metre. */
    float friction, restitution;
    float surface_speed; /* Of a conveyor, towards the body's +x. */
    uint32_t layer, mask;
    uint32_t sensor;
    uint32_t one_way;
    rt_vec2 up; /* The solid side of a one-way shape. Zero for the side away from gravity. */
    const rt_vec2 *points;
} rt_shape2d;

/* A convex shape with the default material. */
RT_EXPORT_PHYSICS2D void rt_shape2d_init(rt_shape2d *shape, const rt_vec2 *points, uint32_t point_count,
                                         float radius);

static inline rt_shape2d rt_convex(const rt_vec2 *points, uint32_t point_count, float radius) {
    rt_shape2d shape;
    rt_shape2d_init(&shape, points, point_count, radius);
    return shape;
}

/* Their points last until the end of the enclosing block. */
#define RT_CIRCLE(radius) rt_convex(&(rt_vec2){0, 0}, 1, radius)
#define RT_BOX(half_width, half_height)                    \
    rt_convex((rt_vec2[]){{-(half_width), -(half_height)}, \
                          {half_width, -(half_height)},    \
                          {half_width, half_height},       \
                          {-(half_width), half_height}},   \
              4, 0)

/* Replaces a body's shapes with copies of these. Bodies with equal lists share one. */
RT_EXPORT_PHYSICS2D rt_error rt_physics_set_shapes(rt_physics *physics, int32_t entity,
                                                   const rt_shape2d *shapes, uint32_t count);

/* NULL past the body's last shape. It is valid until shapes are next set, or the tick ends. */
RT_EXPORT_PHYSICS2D const rt_shape2d *rt_physics_shape(rt_physics *physics, int32_t entity, uint32_t index);

/* ---- Bodies ---- */

typedef struct rt_mass2d {
    float mass, inertia; /* As if the body were dynamic. */
    rt_vec2 centre;      /* In the world. */
} rt_mass2d;

RT_EXPORT_PHYSICS2D rt_error rt_physics_mass(rt_physics *physics, int32_t entity, rt_mass2d *out);

/*
 * These move only dynamic bodies. A force or a torque lasts for the next step. `point` is in the world, or
 * NULL for the centre of mass.
 */
RT_EXPORT_PHYSICS2D rt_error rt_physics_apply_force(rt_physics *physics, int32_t entity, float x, float y,
                                                    const rt_vec2 *point);
RT_EXPORT_PHYSICS2D rt_error rt_physics_apply_impulse(rt_physics *physics, int32_t entity, float x, float y,
                                                      const rt_vec2 *point);
RT_EXPORT_PHYSICS2D rt_error rt_physics_apply_torque(rt_physics *physics, int32_t entity, float torque);
RT_EXPORT_PHYSICS2D rt_error rt_physics_apply_angular_impulse(rt_physics *physics, int32_t entity,
                                                              float impulse);

RT_EXPORT_PHYSICS2D rt_error rt_physics_wake(rt_physics *physics, int32_t entity);

/* Whether the last step left it at rest, as it leaves every static body, and nothing has disturbed it since.
 */
RT_EXPORT_PHYSICS2D bool rt_physics_asleep(const rt_physics *physics, int32_t entity);

/*
 * Adds gravity to the velocity of a kinematic body that has a Character, and moves it for one tick, sliding
 * along what it meets. The component then says what it touches.
 */
RT_EXPORT_PHYSICS2D rt_error rt_physics_move(rt_physics *physics, int32_t entity);

/* ---- Joints ---- */

typedef enum rt_joint_type {
    RT_JOINT_DISTANCE,
    RT_JOINT_REVOLUTE,
    RT_JOINT_PRISMATIC,
    RT_JOINT_WHEEL,
    RT_JOINT_WELD,
    RT_JOINT_DRAG,
} rt_joint_type;

/*
 * What can change in a joint's life. The spring, the limits and the motor act on its free coordinate: a
 * length, an angle, or a distance along the axis. A wheel's motor turns it.
 */
typedef struct rt_joint_settings {
    float rest; /* Where the spring pulls to, or a rigid distance joint's length. */
    float hertz, damping_ratio;
    float lower, upper;
    float motor_speed, max_force; /* A torque where the motor turns. It limits a drag joint's pull too. */
    float break_force, break_torque;
    rt_vec2 target; /* Of a drag joint. */
} rt_joint_settings;

/* The anchors and the axis are in the world, as the bodies stand when the joint is added. */
typedef struct rt_joint2d {
    uint32_t type; /* An `rt_joint_type`. */
    int32_t a, b;  /* `a` is `RT_NO_ENTITY` for the fixed world. */
    uint32_t collide;
    rt_vec2 anchor_a, anchor_b, axis;
    rt_joint_settings settings;
} rt_joint2d;

/* Fills in the defaults, for a joint between two points of the world. */
RT_EXPORT_PHYSICS2D void rt_joint2d_init(rt_joint2d *joint, rt_joint_type type, const rt_vec2 *anchor_a,
                                         const rt_vec2 *anchor_b);

/* The joint's id, which is above 0, or a negated `rt_error`. It goes when either body does. */
RT_EXPORT_PHYSICS2D int32_t rt_physics_add_joint(rt_physics *physics, const rt_joint2d *joint);

/* False if there was no such joint. */
RT_EXPORT_PHYSICS2D bool rt_physics_remove_joint(rt_physics *physics, int32_t id);

typedef struct rt_joint_report {
    rt_joint2d joint; /* As it stands now. */
    float position;   /* Its free coordinate. */
    rt_vec2 force;    /* What it did to `b` in the last step. */
    float torque;
} rt_joint_report;

RT_EXPORT_PHYSICS2D bool rt_physics_joint(rt_physics *physics, int32_t id, rt_joint_report *out);

/* The lowest id above `after`, or 0. */
RT_EXPORT_PHYSICS2D int32_t rt_physics_next_joint(const rt_physics *physics, int32_t after);

RT_EXPORT_PHYSICS2D rt_error rt_physics_set_joint(rt_physics *physics, int32_t id,
                                                  const rt_joint_settings *settings);

/* ---- Events ---- */

typedef enum rt_physics_event_type {
    RT_EVENT_CONTACT_BEGIN,
    RT_EVENT_CONTACT_END,
    RT_EVENT_SENSOR_BEGIN,
    RT_EVENT_SENSOR_END,
    RT_EVENT_HIT,
    RT_EVENT_JOINT_BREAK,
} rt_physics_event_type;

typedef struct rt_physics_event {
    uint32_t type; /* An `rt_physics_event_type`. */
    /* `a` has the sensor, or else is the lower row. One that has been removed is `RT_NO_ENTITY`. */
    int32_t a, b;
    uint32_t shape_a, shape_b;
    int32_t joint;
    rt_vec2 point, normal; /* The normal points from `a` to `b`. An end has neither. */
    float speed;           /* At which they were closing. */
} rt_physics_event;

/* The last step's events, in order. False past the last. */
RT_EXPORT_PHYSICS2D bool rt_physics_event_at(const rt_physics *physics, uint32_t index,
                                             rt_physics_event *out);
RT_EXPORT_PHYSICS2D uint32_t rt_physics_event_count(const rt_physics *physics);

/* ---- Queries ---- */

typedef struct rt_query_filter {
    uint32_t mask;
    int32_t ignore; /* An entity, or `RT_NO_ENTITY`. */
    uint32_t sensors;
} rt_query_filter;

/* Every layer, and no sensors. */
#define RT_SOLID_SHAPES (&(rt_query_filter){UINT32_MAX, RT_NO_ENTITY, 0})

typedef struct rt_hit2d {
    int32_t entity;
    uint32_t shape;
    rt_vec2 point, normal; /* On the shape that was found, and out of it. */
    float fraction;        /* Of a cast's path. */
    float depth;           /* Of an overlap or a contact. */
} rt_hit2d;

/*
 * Each gives the number of hits, or a negated `rt_error`. A shape is found once. Casts give the nearest
 * first, and only that unless `all`; ties, and the other queries, go by entity and shape.
 */
RT_EXPORT_PHYSICS2D int32_t rt_physics_raycast(rt_physics *physics, const rt_vec2 *from, const rt_vec2 *to,
                                               const rt_query_filter *filter, bool all);
RT_EXPORT_PHYSICS2D int32_t rt_physics_cast_shape(rt_physics *physics, const rt_shape2d *shape,
                                                  const rt_pose2d *from, const rt_vec2 *to,
                                                  const rt_query_filter *filter, bool all);
/* A NULL shape is a point. */
RT_EXPORT_PHYSICS2D int32_t rt_physics_overlap(rt_physics *physics, const rt_shape2d *shape,
                                               const rt_pose2d *pose, const rt_query_filter *filter);
/* What the last step found a body to touch. */
RT_EXPORT_PHYSICS2D int32_t rt_physics_contacts(rt_physics *physics, int32_t entity,
                                                const rt_query_filter *filter);

/* Where each query leaves its hits. */
RT_EXPORT_PHYSICS2D const rt_hit2d *rt_physics_hits(const rt_physics *physics);

/* Makes the next query see the poses that this system has written since its last one. */
RT_EXPORT_PHYSICS2D void rt_physics_refresh(rt_physics *physics);

/* ---- For runners ---- */

/* How much of a world's scratch memory `rt_physics_create` takes. */
RT_EXPORT_PHYSICS2D double rt_physics_bytes(const rt_world_desc *desc);

/* NULL if scratch is full. */
RT_EXPORT_PHYSICS2D rt_physics *rt_physics_create(rt_world *world, double fps);

/* A runner calls it between the two simulating phases of each tick, and `rt_physics_refresh` after each
 * system. */
RT_EXPORT_PHYSICS2D rt_error rt_physics_step(rt_physics *physics);

#endif
