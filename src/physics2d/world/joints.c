#include "joints.h"

#include "placement.h"
#include "sleep.h"

#include <float.h>
#include <string.h>

enum { GONE = 0 };

static const vec2 X_AXIS = {1, 0};

bool rt_joint_ends(const rt_physics *physics, uint32_t index, int32_t rows[2]) {
    const joints_columns *table = &physics->joints;
    const bool grounded = table->flags[index] & RT_JOINT_GROUNDED;
    rows[0] = grounded ? RT_NO_ENTITY : rt_entity_resolve(physics->world, table->a[index]);
    rows[1] = rt_entity_resolve(physics->world, table->b[index]);
    return (grounded || rt_is_body(physics, rows[0])) && rt_is_body(physics, rows[1]) && rows[0] != rows[1];
}

rt_error rt_joint_body(rt_physics *physics, int32_t row, body *out) {
    *out = (body){.turn = X_AXIS};
    return row == RT_NO_ENTITY ? RT_OK : rt_body_read(physics, (uint32_t)row, out);
}

static bool is_near(vec2 point) {
    return within(point.x, -2 * RT_FARTHEST, 2 * RT_FARTHEST) &&
           within(point.y, -2 * RT_FARTHEST, 2 * RT_FARTHEST);
}

const char *rt_joint_settings_problem(const rt_joint_settings *settings, uint32_t type) {
    if (!within(settings->rest, -4 * RT_FARTHEST, 4 * RT_FARTHEST))
        return "its rest must be a finite length or angle";
    if (!within(settings->hertz, 0, 1000)) return "its hertz must be from 0 to 1,000";
    if (!within(settings->damping_ratio, 0, 1000)) return "its dampingRatio must be from 0 to 1,000";
    if (!(settings->lower <= settings->upper && settings->lower <= RT_FARTHEST &&
          settings->upper >= -RT_FARTHEST))
        return "its limits must be numbers, with lower at most upper";
    if (!within(settings->motor_speed, -RT_FARTHEST, RT_FARTHEST))
        return "its motorSpeed must be within 1,000,000 of 0";
    if (!(settings->max_force >= 0 && settings->break_force >= 0 && settings->break_torque >= 0))
        return "its maxForce, breakForce and breakTorque must be 0 or more";
    if (!is_near(settings->target)) return "its target must be a finite point";
    const bool limited = settings->lower > -FLT_MAX || settings->upper < FLT_MAX;
    if (type == RT_JOINT_REVOLUTE && limited && !(settings->upper - settings->lower < 6.2F))
        return "a revolute joint takes both limits or neither, and they must be less than a full turn apart";
    if (type >= RT_JOINT_WELD && (limited || settings->motor_speed != 0))
        return "a weld or drag joint takes no limits and no motorSpeed";
    if (type == RT_JOINT_WELD && settings->max_force != 0)
        return "a weld takes a breakForce, and no maxForce";
    if (type == RT_JOINT_DISTANCE && (settings->rest < 0 || settings->upper < 0))
        return "a distance joint's rest and upper must be 0 or more";
    return NULL;
}

/* The state has no infinities, since the checks of development take one for a mistake. */
static rt_joint_settings with_extremes(rt_joint_settings settings, float extreme) {
    float *const unbounded[] = {&settings.lower, &settings.upper, &settings.max_force, &settings.break_force,
                                &settings.break_torque};
    for (uint32_t i = 0; i < sizeof unbounded / sizeof *unbounded; i++) {
        if (fabsf(*unbounded[i]) >= FLT_MAX) *unbounded[i] = copysignf(extreme, *unbounded[i]);
    }
    return settings;
}

rt_joint_settings rt_joint_settings_at(const rt_physics *physics, uint32_t index) {
    return with_extremes(physics->joints.settings[index], INFINITY);
}

float rt_joint_angle(const rt_physics *physics, uint32_t index, const body *a, const body *b) {
    const rt_joint_settings *settings = &physics->joints.settings[index];
    const bool hinge = physics->joints.type[index] == RT_JOINT_REVOLUTE;
    const float middle = !hinge                       ? 0
                         : settings->lower > -FLT_MAX ? (settings->lower + settings->upper) / 2
                                                      : settings->rest;
    return middle + wrapped(b->angle - a->angle -
                            rt_trusted(physics->joints.frame[index].angle, RT_FARTHEST) - middle);
}

static void stir_ends(rt_physics *physics, uint32_t index) {
    int32_t rows[2];
    rt_joint_ends(physics, index, rows);
    for (uint32_t end = 0; end < 2; end++) {
        /* Stirring the ground would wake all that stands on it. */
        if (rt_is_body(physics, rows[end]) && physics->body.type[rows[end]] == RT_DYNAMIC_BODY)
            rt_sleep_stir(physics, (uint32_t)rows[end]);
    }
}

void rt_joint_mark_gone(rt_physics *physics, uint32_t index) {
    stir_ends(physics, index);
    EDIT(physics->joints, id)[index] = GONE;
}

void rt_joints_drop_marked(rt_physics *physics) {
    const joints_columns *table = &physics->joints;
    uint32_t kept = 0;
    for (uint32_t index = 0; index < *table->record.length; index++) {
        if (table->id[index] == GONE || kept++ == index) continue;
        for (uint32_t field = 0; field < offsetof(joints_columns, record) / sizeof(void *); field++) {
            const uint32_t plane = physics->world->first_field_plane[table->record.number] + field;
            memcpy(rt_cell(physics->world, plane, kept - 1), rt_cell(physics->world, plane, index),
                   table->record.planes[field].row_bytes);
        }
    }
    rt_physics_resize(physics, &table->record, kept);
}

void rt_joints_review(rt_physics *physics) {
    bool any_gone = false;
    for (uint32_t index = 0; index < *physics->joints.record.length; index++) {
        int32_t rows[2];
        const bool whole = rt_joint_ends(physics, index, rows);
        if (!whole) EDIT(physics->joints, id)[index] = GONE;
        any_gone |= !whole;
        for (uint32_t end = 0; end < 2; end++) {
            const int32_t other = rows[1 - end];
            const bool pulled =
                !whole || (other != RT_NO_ENTITY && rt_status_of(physics, (uint32_t)other) != RT_RESTING);
            if (pulled && rows[end] != RT_NO_ENTITY) rt_sleep_mark(physics, (uint32_t)rows[end]);
        }
    }
    if (any_gone) rt_joints_drop_marked(physics);
}

void rt_joint2d_init(rt_joint2d *joint, rt_joint_type type, const rt_vec2 *anchor_a,
                     const rt_vec2 *anchor_b) {
    *joint = (rt_joint2d){
        .type = type,
        .a = RT_NO_ENTITY,
        .b = RT_NO_ENTITY,
        .anchor_a = *anchor_a,
        .anchor_b = *anchor_b,
        .axis = type == RT_JOINT_WHEEL ? left_of(X_AXIS) : X_AXIS,
        .settings =
            {
                .rest = type == RT_JOINT_DISTANCE ? length_of(sub(*anchor_b, *anchor_a)) : 0,
                .hertz = type == RT_JOINT_WHEEL || type == RT_JOINT_DRAG ? 5 : 0,
                .damping_ratio = 0.7F,
                .lower = -INFINITY,
                .upper = INFINITY,
                .max_force = type == RT_JOINT_DRAG ? INFINITY : 0,
                .break_force = INFINITY,
                .break_torque = INFINITY,
                .target = *anchor_b,
            },
    };
}

static const char *joint_problem(const rt_joint2d *joint) {
    if (joint->type > RT_JOINT_DRAG) return "its type is unknown";
    if (joint->a == joint->b) return "it joins a body to itself";
    if (joint->type == RT_JOINT_DRAG && joint->a != RT_NO_ENTITY) return "a drag joint has only the body b";
    if (!is_near(joint->anchor_a) || !is_near(joint->anchor_b)) return "its anchors must be finite points";
    if (!is_near(joint->axis) || is_zero(joint->axis)) return "its axis must be finite, and not zero";
    return rt_joint_settings_problem(&joint->settings, joint->type);
}

static rt_error read_ends(rt_physics *physics, const int32_t rows[2], body ends[2]) {
    rt_error error = rt_placement_catch_up(physics);
    for (uint32_t end = 0; end < 2 && error == RT_OK; end++) {
        if (end == 1 || rows[end] != RT_NO_ENTITY) error = rt_physics_require_body(physics, rows[end]);
        if (error == RT_OK) error = rt_joint_body(physics, rows[end], &ends[end]);
    }
    return error;
}

int32_t rt_physics_add_joint(rt_physics *physics, const rt_joint2d *joint) {
    body ends[2];
    rt_error error = read_ends(physics, (int32_t[]){joint->a, joint->b}, ends);
    if (error != RT_OK) return -(int32_t)error;
    const char *problem =
        *physics->ledger.last_joint >= INT32_MAX ? "the match has used every id" : joint_problem(joint);
    if (problem != NULL) return -(int32_t)rt_physics_fail(physics, RT_ERROR_BAD_JOINT, RT_NO_ENTITY, problem);
    const joints_columns *table = &physics->joints;
    const uint32_t index = *table->record.length;
    error = rt_physics_resize(physics, &table->record, index + 1);
    if (error != RT_OK) return -(int32_t)error;

    table->id[index] = ++*EDIT(physics->ledger, last_joint);
    table->a[index] = rt_entity_handle(physics->world, joint->a);
    table->b[index] = rt_entity_handle(physics->world, joint->b);
    table->type[index] = (uint8_t)joint->type;
    table->flags[index] =
        (joint->collide ? RT_JOINT_COLLIDES : 0) | (joint->a == RT_NO_ENTITY ? RT_JOINT_GROUNDED : 0);
    table->frame[index] = (joint_frame){
        .anchor_a = unturned(sub(joint->anchor_a, ends[0].origin), ends[0].turn),
        .anchor_b = unturned(sub(joint->anchor_b, ends[1].origin), ends[1].turn),
        .axis = unturned(direction_of(joint->axis, X_AXIS), ends[0].turn),
        .angle = wrapped(ends[1].angle - ends[0].angle),
    };
    table->settings[index] = with_extremes(joint->settings, FLT_MAX);
    stir_ends(physics, index);
    return (int32_t)table->id[index];
}

/* The first row whose id is `id` or above. */
static uint32_t first_from(const joints_columns *table, uint32_t id) {
    uint32_t low = 0;
    for (uint32_t high = *table->record.length; low < high;) {
        const uint32_t middle = (low + high) / 2;
        if (table->id[middle] < id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* A joint whose body has gone is gone too, though its row stays until the next step. */
static bool find(const rt_physics *physics, int32_t id, uint32_t *index, int32_t rows[2]) {
    const joints_columns *table = &physics->joints;
    *index = first_from(table, (uint32_t)id);
    return *index < *table->record.length && table->id[*index] == (uint32_t)id &&
           rt_joint_ends(physics, *index, rows);
}

int32_t rt_physics_next_joint(const rt_physics *physics, int32_t after) {
    const joints_columns *table = &physics->joints;
    int32_t rows[2];
    for (uint32_t index = first_from(table, (uint32_t)after + 1); index < *table->record.length; index++) {
        if ((int32_t)table->id[index] > after && rt_joint_ends(physics, index, rows))
            return (int32_t)table->id[index];
    }
    return 0;
}

bool rt_physics_remove_joint(rt_physics *physics, int32_t id) {
    uint32_t index;
    int32_t rows[2];
    if (!find(physics, id, &index, rows)) return false;
    stir_ends(physics, index);
    rt_table_remove(physics->world, physics->joints.record.number, (int32_t)index, 1);
    return true;
}

bool rt_physics_joint(rt_physics *physics, int32_t id, rt_joint_report *out) {
    uint32_t index;
    int32_t rows[2];
    body ends[2];
    if (!find(physics, id, &index, rows) || read_ends(physics, rows, ends) != RT_OK) return false;
    const joints_columns *table = &physics->joints;
    const joint_frame *frame = &table->frame[index];
    const rt_joint2d joint = {
        .type = rt_min(table->type[index], RT_JOINT_DRAG),
        .a = rows[0],
        .b = rows[1],
        .collide = table->flags[index] & RT_JOINT_COLLIDES,
        .anchor_a = table->type[index] == RT_JOINT_DRAG
                        ? table->settings[index].target
                        : add(ends[0].origin, turned(frame->anchor_a, ends[0].turn)),
        .anchor_b = add(ends[1].origin, turned(frame->anchor_b, ends[1].turn)),
        .axis = turned(frame->axis, ends[0].turn),
        .settings = rt_joint_settings_at(physics, index),
    };
    const vec2 span = sub(joint.anchor_b, joint.anchor_a);
    const bool turns = joint.type == RT_JOINT_REVOLUTE || joint.type == RT_JOINT_WELD;
    const bool slides = joint.type == RT_JOINT_PRISMATIC || joint.type == RT_JOINT_WHEEL;
    const float position = turns    ? rt_joint_angle(physics, index, &ends[0], &ends[1])
                           : slides ? dot(span, joint.axis)
                                    : length_of(span);
    *out = (rt_joint_report){joint, position, table->forces[index].total, table->forces[index].torque};
    return true;
}

rt_error rt_physics_set_joint(rt_physics *physics, int32_t id, const rt_joint_settings *settings) {
    uint32_t index;
    int32_t rows[2];
    if (!find(physics, id, &index, rows))
        return rt_physics_fail(physics, RT_ERROR_BAD_JOINT, RT_NO_ENTITY, "there is no such joint");
    /* A caller changes the settings that `rt_physics_joint` gave, so this must fail where that does. */
    body ends[2];
    const rt_error error = read_ends(physics, rows, ends);
    if (error != RT_OK) return error;
    const char *problem = rt_joint_settings_problem(settings, physics->joints.type[index]);
    if (problem != NULL) return rt_physics_fail(physics, RT_ERROR_BAD_JOINT, RT_NO_ENTITY, problem);
    const rt_joint_settings stored = with_extremes(*settings, FLT_MAX);
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): a system may set the same values on every tick.
    if (memcmp(&physics->joints.settings[index], &stored, sizeof stored) == 0) return RT_OK;
    EDIT(physics->joints, settings)[index] = stored;
    stir_ends(physics, index);
    return RT_OK;
}
