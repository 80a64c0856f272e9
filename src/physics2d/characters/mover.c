#include "mover.h"

#include "physics2d/world/contacts.h"
#include "physics2d/world/masses.h"
#include "surroundings.h"

#include <float.h>
#include <retick/components.h>

enum { MAX_SLIDES = 5, MAX_ESCAPES = 6 };

/* Metres a second. */
static const float TOP_SPEED = 1000;

static bool clears(const surfaces *planes, vec2 move) {
    const float rounding = 1e-5F * (fabsf(move.x) + fabsf(move.y));
    for (uint32_t i = 0; i < planes->count; i++) {
        if (dot(move, planes->list[i].normal) < -rounding) return false;
    }
    return true;
}

static vec2 level_part(const walker *walking, vec2 move) {
    return add_times(move, walking->up, -dot(move, walking->up));
}

static vec2 projected(vec2 move, vec2 normal) {
    return add_times(move, normal, -smaller(0, dot(move, normal)));
}

/* A slope is followed at the same level speed, and gravity does not slide down it. A steep one is never
 * climbed. */
static vec2 along_surface(const walker *walking, const surface *plane, vec2 move) {
    const vec2 up = walking->up;
    const vec2 level = level_part(walking, move);
    const float rise = dot(move, up);
    if (plane->footing == RT_SLOPE)
        return add_times(move, up, -dot(move, plane->normal) / dot(up, plane->normal));
    if (plane->footing == RT_LEDGE)
        return add_times(dot(level, plane->normal) > 0 ? level : (vec2){0, 0}, up, larger(rise, 0));
    const vec2 slid = projected(move, plane->normal);
    return dot(slid, up) > larger(rise, 0) && dot(plane->normal, up) > 0 ? times(up, larger(rise, 0)) : slid;
}

/* In a plane, a move that no one surface lets through is in a corner. */
static vec2 clipped(const walker *walking, const surfaces *planes, vec2 move) {
    if (clears(planes, move)) return move;
    for (const surface *plane = planes->list; plane < planes->list + planes->count; plane++) {
        if (dot(move, plane->normal) >= 0) continue;
        const vec2 slid = along_surface(walking, plane, move);
        if (clears(planes, slid)) return slid;
    }
    return (vec2){0, 0};
}

/* `planes` has what it starts against, and gains what it runs into. */
static void slide(walker *walking, vec2 move, surfaces *planes) {
    for (uint32_t slides = 0; slides < MAX_SLIDES && planes->count < RT_MAX_SURFACES; slides++) {
        const vec2 free = clipped(walking, planes, move);
        if (is_zero(free)) return;
        const float share = rt_walker_advance(walking, free, &planes->list[planes->count]);
        if (share == 1) return;
        /* Once it has moved, only the newest surface is known to be there. */
        if (share * length_of(free) > walking->skin) {
            planes->list[0] = planes->list[planes->count];
            planes->count = 0;
        }
        planes->count++;
        move = times(move, 1 - share);
    }
}

/* Onto a footing no further than `distance` below, or else it stays. */
static bool descend(walker *walking, float distance) {
    const vec2 before = walking->position;
    surface below;
    if (rt_walker_advance(walking, times(walking->up, -distance - walking->skin), &below) < 1 &&
        below.footing != RT_NO_FOOTING)
        return true;
    walking->position = before;
    return false;
}

static bool blocked_by_step(const surfaces *planes, vec2 level) {
    for (const surface *plane = planes->list; plane < planes->list + planes->count; plane++) {
        const bool is_pushed = plane->footing == RT_NO_FOOTING && plane->of->type == RT_DYNAMIC_BODY;
        if (plane->footing != RT_SLOPE && !is_pushed && dot(level, plane->normal) < 0) return true;
    }
    return false;
}

/* Up, across and down, if that gets further than sliding did. */
static void climb_step(walker *walking, vec2 start, vec2 level) {
    const vec2 slid = walking->position;
    const vec2 ahead = direction_of(level, (vec2){0, 0});
    const float left = dot(sub(add(start, level), slid), ahead);
    if (left < walking->skin / 8) return;
    const float floor_height = dot(slid, walking->up) - rt_walker_depth(walking);
    surface stop;
    const float lift =
        walking->step_height * rt_walker_advance(walking, times(walking->up, walking->step_height), &stop);
    /* Less than this would not put a foot on the step. */
    const float stride = larger(left, 2 * walking->skin);
    const bool crossed = stride * rt_walker_advance(walking, times(ahead, stride), &stop) > walking->skin;
    const bool landed = crossed &&
                        rt_walker_advance(walking, times(walking->up, -lift - walking->skin), &stop) < 1 &&
                        stop.footing != RT_NO_FOOTING;
    if (!landed || dot(add(walking->position, stop.point), walking->up) - floor_height >
                       walking->step_height + walking->skin)
        walking->position = slid;
}

/* What moves pushes the character, but never into the ground. */
static void escape(walker *walking) {
    surfaces planes;
    for (uint32_t escapes = 0; escapes < MAX_ESCAPES; escapes++) {
        const vec2 from_ground = rt_walker_way_out(walking, true);
        const vec2 way = is_zero(from_ground) ? rt_walker_way_out(walking, false) : from_ground;
        if (is_zero(way)) return;
        if (is_zero(from_ground)) {
            rt_walker_look(walking, 2 * length_of(way), true);
            rt_walker_feel(walking, &planes);
            slide(walking, way, &planes);
        } else {
            walking->position = add(walking->position, way);
        }
        rt_walker_look(walking, 0, false);
    }
}

static walker walker_of(rt_physics *physics, uint32_t row) {
    const character_columns *columns = &physics->character;
    return (walker){
        .physics = physics,
        .own = rt_proxies_of(&physics->placement, row),
        .position = physics->placement.bodies[physics->placement.slot_of_row[row]].origin,
        .up = is_zero(physics->tuning.gravity) ? (vec2){0, 0} : physics->tuning.up,
        .skin = 0.75F * physics->tuning.slop,
        /* A little more than was asked, so that a slope of exactly that angle is one. */
        .least_cosine =
            turn_of(clamped(rt_trusted(columns->max_slope[row], RT_FARTHEST), 0, 1.5F) + 0.005F).x,
        .step_height = larger(0, rt_trusted(columns->step_height[row], RT_FARTHEST)),
        .drops = columns->drop_through[row],
    };
}

static rt_pose2d pose_of(const rt_physics *physics, int32_t row) {
    const transform_columns *pose = &physics->transform;
    return (rt_pose2d){{rt_trusted(pose->x[row], RT_FARTHEST), rt_trusted(pose->y[row], RT_FARTHEST)},
                       rt_trusted(pose->rotation[row], RT_FARTHEST)};
}

/* By as much as its ground has moved since it last looked, however that was moved. */
static bool ride(walker *walking, uint32_t row) {
    rt_physics *physics = walking->physics;
    const int32_t ground = rt_entity_resolve(physics->world, physics->character.ground[row]);
    if (!rt_is_body(physics, ground)) return false;
    const rt_pose2d now = pose_of(physics, ground);
    const rt_pose2d *then = &physics->character.ground_pose[row];
    const vec2 shift = {rt_trusted(now.position.x - then->position.x, RT_FARTHEST),
                        rt_trusted(now.position.y - then->position.y, RT_FARTHEST)};
    const float angle = rt_trusted(now.rotation - then->rotation, RT_FARTHEST);
    if (is_zero(shift) && angle == 0) return false;
    const vec2 arm =
        sub(add_times(walking->position, walking->up, -rt_walker_depth(walking)), sub(now.position, shift));
    const vec2 move = add(shift, sub(turned(arm, turn_of(angle)), arm));
    EDIT(physics->character, ground_pose)[row] = now;
    surfaces planes;
    rt_walker_look(walking, length_of(move) / walking->least_cosine, true);
    rt_walker_feel(walking, &planes);
    slide(walking, move, &planes);
    return true;
}

static void store_position(const walker *walking, uint32_t row) {
    EDIT(walking->physics->transform, x)[row] = clamped(walking->position.x, -RT_FARTHEST, RT_FARTHEST);
    EDIT(walking->physics->transform, y)[row] = clamped(walking->position.y, -RT_FARTHEST, RT_FARTHEST);
}

void rt_characters_carry(rt_physics *physics) {
    const rt_world *world = physics->world;
    const uint32_t *members = world->groups[RT_COMPONENT_GROUPS + RT_CHARACTER_COMPONENT].members;
    for (uint32_t word = 0; word < physics->placement.word_end; word++) {
        for (uint32_t bits = members[word]; bits != 0; bits &= bits - 1) {
            const uint32_t row = word * 32 + rt_lowest_bit(bits);
            if (!rt_is_body(physics, (int32_t)row) || !rt_is_character(physics, row)) continue;
            walker walking = walker_of(physics, row);
            if (walking.own.first < walking.own.end && ride(&walking, row)) store_position(&walking, row);
        }
    }
}

/* Brings a dynamic body up to the character's speed, if it has the force. Gives how fast the body then gives
 * way. */
static float push(rt_physics *physics, uint32_t row, const surface *wall, vec2 velocity) {
    const uint32_t other = wall->of->row;
    const vec2 into = negated(wall->normal);
    const float yielding = rt_trusted(
        dot((vec2){physics->body.velocity_x[other], physics->body.velocity_y[other]}, into), FLT_MAX);
    rt_mass2d weighed;
    if (wall->of->type != RT_DYNAMIC_BODY || rt_physics_mass(physics, (int32_t)other, &weighed) != RT_OK)
        return 0;
    const float most = larger(0, physics->character.push_force[row]) * physics->tuning.seconds;
    const float impulse = clamped((dot(velocity, into) - yielding) * weighed.mass, 0, most);
    rt_physics_apply_impulse(physics, (int32_t)other, into.x * impulse, into.y * impulse, NULL);
    return larger(0, yielding + impulse / weighed.mass);
}

/* Surfaces that are each too steep may hold it up together, and it must be able to jump out. */
static const surface *wedge_of(const walker *walking, const surfaces *touched) {
    const surface *flattest = NULL;
    for (const surface *each = touched->list; each < touched->list + touched->count; each++) {
        if (dot(each->normal, walking->up) > (flattest == NULL ? 0 : dot(flattest->normal, walking->up)))
            flattest = each;
    }
    return is_zero(clipped(walking, touched, negated(walking->up))) ? flattest : NULL;
}

/* Says what it touches now, and takes from its velocity what those stop. */
static vec2 land(const walker *walking, uint32_t row, const surfaces *touched, vec2 velocity) {
    rt_physics *physics = walking->physics;
    const surface *ground = NULL;
    const surface *wall = NULL;
    bool ceiling = false;
    for (const surface *each = touched->list; each < touched->list + touched->count; each++) {
        const float rise = dot(each->normal, walking->up);
        const bool leaves = dot(velocity, walking->up) > 0 && dot(velocity, each->normal) > 0;
        if (each->footing != RT_NO_FOOTING && !leaves &&
            (ground == NULL || rise > dot(ground->normal, walking->up)))
            ground = each;
        if (each->footing != RT_NO_FOOTING) continue;
        ceiling |= rise <= -walking->least_cosine;
        if (rise > -walking->least_cosine &&
            (wall == NULL || dot(velocity, each->normal) < dot(velocity, wall->normal)))
            wall = each;
    }
    if (ground == NULL && dot(velocity, walking->up) <= 0) ground = wedge_of(walking, touched);
    if (ground != NULL) velocity = level_part(walking, velocity);
    surfaces stopping = {0};
    for (const surface *each = touched->list; each < touched->list + touched->count; each++) {
        if (each->footing != RT_NO_FOOTING) continue;
        const float yielding = dot(velocity, each->normal) < 0 ? push(physics, row, each, velocity) : 0;
        if (yielding == 0) stopping.list[stopping.count++] = *each;
        if (yielding > 0)
            velocity = add_times(velocity, each->normal, larger(0, -dot(velocity, each->normal) - yielding));
    }

    const character_columns *columns = &physics->character;
    EDIT_ALL(physics->character);
    columns->drop_through[row] = false;
    columns->on_ground[row] = ground != NULL;
    columns->on_wall[row] = wall != NULL;
    columns->on_ceiling[row] = ceiling;
    columns->ground_normal_x[row] = ground != NULL ? ground->normal.x : 0;
    columns->ground_normal_y[row] = ground != NULL ? ground->normal.y : 0;
    columns->wall_normal_x[row] = wall != NULL ? wall->normal.x : 0;
    columns->wall_normal_y[row] = wall != NULL ? wall->normal.y : 0;
    columns->ground[row] =
        ground != NULL ? rt_entity_handle(physics->world, (int32_t)ground->of->row) : RT_NO_HANDLE;
    columns->ground_pose[row] = ground != NULL ? pose_of(physics, (int32_t)ground->of->row) : (rt_pose2d){0};
    const vec2 slid = clipped(walking, &stopping, velocity);
    if (ground != NULL) return level_part(walking, slid);
    /* Down a steep slope it keeps its fall, which each move turns along the slope, whatever else the game
     * sets. */
    const bool skids = wall != NULL && dot(wall->normal, walking->up) > 0 && dot(slid, walking->up) < 0;
    return skids && dot(level_part(walking, velocity), wall->normal) <= 0
               ? sub(velocity, level_part(walking, velocity))
           : skids ? velocity
                   : slid;
}

static bool stands(const surfaces *touched) {
    for (uint32_t i = 0; i < touched->count; i++) {
        if (touched->list[i].footing != RT_NO_FOOTING) return true;
    }
    return false;
}

/* The level velocity of the first conveyor that it stands on. */
static vec2 belt_velocity(const walker *walking, const surfaces *touched) {
    for (const surface *each = touched->list; each < touched->list + touched->count; each++) {
        if (each->footing != RT_NO_FOOTING && each->of->part->shape.surface_speed != 0)
            return level_part(walking, times(left_of(each->normal), rt_belt_speed(each->of, each->normal)));
    }
    return (vec2){0, 0};
}

/* How fast its ground sinks, by its velocity or by `ridden`, the way that it has just been carried. */
static float sinking_speed(const walker *walking, uint32_t row, vec2 ridden) {
    const rt_physics *physics = walking->physics;
    const int32_t ground = rt_entity_resolve(physics->world, physics->character.ground[row]);
    if (!rt_is_body(physics, ground)) return 0;
    const vec2 velocity = {physics->body.velocity_x[ground], physics->body.velocity_y[ground]};
    const float rise = smaller(rt_trusted(dot(velocity, walking->up), FLT_MAX),
                               dot(ridden, walking->up) / physics->tuning.seconds);
    return clamped(-rise, 0, TOP_SPEED * physics->tuning.meter);
}

/* The furthest that a slope can take it in a move. */
static float slope_travel(const walker *walking, vec2 move) {
    return length_of(move) / walking->least_cosine;
}

static void look_ahead(walker *walking, vec2 move) {
    rt_walker_look(walking, 2 * slope_travel(walking, move) + walking->step_height, false);
}

static vec2 walk(walker *walking, uint32_t row, vec2 velocity) {
    const rt_physics *physics = walking->physics;
    const bool stays_down =
        physics->character.on_ground[row] && dot(velocity, walking->up) <= 0 && !is_zero(walking->up);
    vec2 move = times(velocity, physics->tuning.seconds);
    /* Far enough that a one-way shape is no longer under it on the next tick. */
    if (walking->drops && stays_down) move = add_times(move, walking->up, -4 * walking->skin);

    surfaces touched;
    look_ahead(walking, move);
    rt_walker_feel(walking, &touched);
    const vec2 belt = belt_velocity(walking, &touched);
    const bool cramped = walking->clearance < walking->skin / 2;
    if (cramped) escape(walking);
    if (cramped || !is_zero(belt)) {
        move = add_times(move, belt, physics->tuning.seconds);
        look_ahead(walking, move);
        rt_walker_feel(walking, &touched);
    }
    const vec2 level = level_part(walking, move);
    const vec2 start = walking->position;
    slide(walking, move, &touched);
    if (stays_down && walking->step_height > 0 && blocked_by_step(&touched, level))
        climb_step(walking, start, level);
    rt_walker_feel(walking, &touched);
    if (stays_down && !stands(&touched) &&
        descend(walking, larger(slope_travel(walking, move), walking->step_height)))
        rt_walker_feel(walking, &touched);
    return land(walking, row, &touched, velocity);
}

static const char *character_problem(const rt_physics *physics, uint32_t row) {
    const body_columns *columns = &physics->body;
    if (!rt_bit(physics->world->groups[RT_COMPONENT_GROUPS + RT_CHARACTER_COMPONENT].members, row))
        return "it has no Character";
    if (columns->type[row] != RT_KINEMATIC_BODY) return "a character's RigidBody.type must be Kinematic";
    if (!rt_is_finite(columns->velocity_x[row] - columns->velocity_y[row]))
        return "its velocity is not finite";
    if (!rt_is_finite(columns->gravity_scale[row])) return "RigidBody.gravityScale is not finite";
    const character_columns *own = &physics->character;
    if (!(own->max_slope[row] >= 0 && own->step_height[row] >= 0 && own->push_force[row] >= 0))
        return "Character.maxSlope, stepHeight and pushForce must be 0 or more";
    return NULL;
}

rt_error rt_physics_move(rt_physics *physics, int32_t entity) {
    const uint32_t row = (uint32_t)entity;
    rt_error error = rt_physics_require_body(physics, entity);
    if (error != RT_OK) return error;
    const char *problem = character_problem(physics, row);
    if (problem != NULL) return rt_physics_fail(physics, RT_ERROR_BAD_BODY, entity, problem);
    error = rt_placement_follow(physics, row);
    if (error != RT_OK || physics->tuning.seconds == 0) return error;
    walker walking = walker_of(physics, row);
    if (walking.own.first == walking.own.end)
        return rt_physics_fail(physics, RT_ERROR_BAD_BODY, entity, "a character needs a shape");

    const float top_speed = TOP_SPEED * physics->tuning.meter;
    const float fall =
        clamped(physics->body.gravity_scale[row], -RT_FARTHEST, RT_FARTHEST) * physics->tuning.seconds;
    vec2 velocity = add_times((vec2){physics->body.velocity_x[row], physics->body.velocity_y[row]},
                              physics->tuning.gravity, fall);
    velocity = (vec2){clamped(velocity.x, -top_speed, top_speed), clamped(velocity.y, -top_speed, top_speed)};
    const vec2 before = walking.position;
    ride(&walking, row);
    /* Or else a lift would sink under it again. */
    if (walking.drops)
        velocity =
            add_times(velocity, walking.up, -sinking_speed(&walking, row, sub(walking.position, before)));
    velocity = walk(&walking, row, velocity);
    rt_component_add(physics->world, entity, RT_TRANSFORM_COMPONENT);
    store_position(&walking, row);
    EDIT(physics->body, velocity_x)[row] = velocity.x;
    EDIT(physics->body, velocity_y)[row] = velocity.y;
    return rt_placement_follow(physics, row);
}
