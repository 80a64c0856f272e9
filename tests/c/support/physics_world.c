#include "physics_world.h"

#include "../../physics2d/gen/core.h"
#include "check.h"
#include "physics2d/world/contacts.h"
#include "physics2d/world/placement.h"
#include "rollback/hash.h"

#include <stdlib.h>

static rt_prng dice;
static uint32_t tick_input;
static bool goes_wild;

static uint32_t pick(uint32_t count) {
    return rt_prng_up_to(&dice, count - 1);
}

static float between(float low, float high) {
    return low + (high - low) * (float)rt_prng_float(&dice);
}

// Now and then, when wild, up to `most` times larger or smaller.
static float sized(float low, float high, double most) {
    const float usual = between(low, high);
    return goes_wild && pick(6) == 0 ? usual * (float)rt_pow(most, between(-1, 1)) : usual;
}

// An initialiser's parts are evaluated in no fixed order, so each roll has a statement of its own.
static rt_vec2 somewhere(void) {
    const float x = between(-9, 9);
    return (rt_vec2){x, between(0, 6)};
}

static rt_shape2d random_shape(rt_vec2 *points, bool convex) {
    const uint32_t count = 1 + pick(8);
    const float size = sized(0.2F, 0.8F, 1e4);
    const float squash = between(0.3F, 1);
    for (uint32_t i = 0; i < count; i++) {
        const double angle = RT_FULL_TURN * i / count;
        points[i] = (rt_vec2){size * (float)rt_cos(angle), size * squash * (float)rt_sin(angle)};
    }
    rt_shape2d shape = rt_convex(points, count, count == 1 || pick(3) == 0 ? size / 2 : 0);
    if (!convex && count >= 3 && shape.radius == 0 && pick(4) == 0) shape.form = RT_FORM_CHAIN + pick(2);
    shape.density = sized(0.5F, 2, 1e5);
    shape.restitution = pick(5) == 0 ? between(0, goes_wild ? 2 : 0.8F) : 0;
    shape.surface_speed = pick(40) == 0 ? sized(-2, 2, 1e5) : 0;
    shape.sensor = pick(8) == 0;
    shape.one_way = pick(10) == 0;
    shape.layer = 1U << pick(2);
    shape.mask = pick(10) == 0 ? 1 : UINT32_MAX;
    return shape;
}

static void reshape(rt_game *game, int32_t entity) {
    rt_vec2 points[3][RT_MAX_POLYGON_POINTS];
    rt_shape2d shapes[3];
    const uint32_t count = pick(4) == 0 ? pick(4) : 1;
    for (uint32_t i = 0; i < count; i++) shapes[i] = random_shape(points[i], false);
    RT_REQUIRE(game, rt_physics_set_shapes(RT_PHYSICS(game), entity, shapes, count));
}

static void place(rt_game *game, int32_t entity) {
    const rt_vec2 at = somewhere();
    RT_ADD(game, entity, Transform2d);
    game->Transform2d.positionX[entity] = at.x * sized(1, 1, 1e8);
    game->Transform2d.positionY[entity] = at.y;
    game->Transform2d.rotation[entity] = sized(-3, 3, 1e8);
}

static void spawn(rt_game *game) {
    const int32_t entity = rt_entity_create(rt_world_of(game), 0);
    if (entity < 0) return;
    place(game, entity);
    RT_ADD(game, entity, RigidBody);
    game->RigidBody.type[entity] = pick(4) == 0 ? (uint8_t)pick(2) : RT_DYNAMIC_BODY;
    game->RigidBody.bullet[entity] = pick(8) == 0;
    game->RigidBody.linearDamping[entity] = game->RigidBody.angularDamping[entity] = sized(1, 4, 1e20);
    reshape(game, entity);
    if (game->RigidBody.type[entity] != RT_KINEMATIC_BODY || pick(2) == 0) return;
    RT_ADD(game, entity, Character);
    game->Character.stepHeight[entity] = 0.3F;
}

static void join(rt_game *game, int32_t entity, int32_t other) {
    const rt_vec2 anchor = {clamped(game->Transform2d.positionX[entity], -1e6F, 1e6F),
                            game->Transform2d.positionY[entity]};
    rt_joint2d joint;
    rt_joint2d_init(&joint, (rt_joint_type)pick(RT_JOINT_DRAG + 1), &(rt_vec2){anchor.x + 0.5F, anchor.y},
                    &anchor);
    joint.a = joint.type == RT_JOINT_DRAG || other == entity || !RT_HAS(game, other, RigidBody) ? RT_NO_ENTITY
                                                                                                : other;
    joint.b = entity;
    joint.collide = pick(2);
    if (pick(2)) joint.settings.hertz = sized(1, 9, 100);
    const bool has_freedom = joint.type < RT_JOINT_WELD;
    if (pick(2) && has_freedom) joint.settings.lower = -(joint.settings.upper = between(0, 2));
    if (pick(3) == 0 && joint.type != RT_JOINT_WELD) joint.settings.max_force = sized(0, 50, 1e30);
    if (pick(8) == 0 && has_freedom) joint.settings.motor_speed = sized(-3, 3, 1e5);
    if (pick(2)) joint.settings.break_force = between(0, 50);
    REQUIRE(rt_physics_add_joint(RT_PHYSICS(game), &joint) > 0);
}

static void change_settings(rt_game *game) {
    *game->PhysicsSettings.gravityY = pick(6) == 0 ? 0 : -sized(5, 15, 1e4);
    *game->PhysicsSettings.unitsPerMeter = sized(1, 1.5F, 900);
    *game->PhysicsSettings.timeScale = pick(6) == 0 ? 0 : smaller(sized(1, 1, 1e5), 8);
    *game->PhysicsSettings.subSteps = (uint8_t)pick(5);
}

static void edit(rt_game *game) {
    rt_physics *physics = RT_PHYSICS(game);
    const int32_t entity = 1 + (int32_t)pick(PHYSICS_ROWS - 1);
    const int32_t joint = rt_physics_next_joint(physics, (int32_t)pick(20));
    const uint32_t choice = RT_HAS(game, entity, RigidBody) ? pick(16) : 0;
    const float amount = sized(-8, 8, 1e20);
    const rt_vec2 point = somewhere();
    if (choice == 0) spawn(game);
    if (choice == 1 || choice == 2) rt_despawn(game, entity);
    if (choice == 3) place(game, entity);
    if (choice == 4) reshape(game, entity);
    if (choice == 5) game->RigidBody.velocityX[entity] = pick(2) ? 20 * amount : 0;
    if (choice == 6) game->RigidBody.type[entity] = (uint8_t)pick(3);
    if (choice == 7) RT_REQUIRE(game, rt_physics_apply_impulse(physics, entity, amount, 1, NULL));
    if (choice == 8) RT_REQUIRE(game, rt_physics_apply_force(physics, entity, 1, amount, &point));
    if (choice == 9) join(game, entity, (int32_t)pick(PHYSICS_ROWS));
    if (choice == 10) rt_physics_remove_joint(physics, joint);
    if (choice == 11) RT_REMOVE(game, entity, RigidBody);
    if (choice == 12) RT_REMOVE(game, entity, Transform2d);
    if (choice == 13) game->RigidBody.fixedRotation[entity] ^= 1;
    if (choice == 14) RT_REQUIRE(game, rt_physics_wake(physics, entity));
    if (choice == 15 && pick(4) == 0) change_settings(game);
}

static uint32_t ask(rt_physics *physics, uint32_t *hits) {
    rt_vec2 points[RT_MAX_POLYGON_POINTS];
    const rt_shape2d shape = random_shape(points, true);
    const rt_pose2d from = {somewhere(), 0.3F};
    const rt_vec2 to = somewhere();
    const rt_query_filter filter = {1 + pick(3), 5, 1};
    const uint32_t choice = pick(6);
    const int32_t count = choice < 2 ? rt_physics_raycast(physics, &from.position, &to, &filter, choice)
                          : choice < 4
                              ? rt_physics_cast_shape(physics, &shape, &from, &to, &filter, choice == 3)
                          : choice == 4 ? rt_physics_overlap(physics, &shape, &from, &filter)
                                        : rt_physics_contacts(physics, (int32_t)pick(PHYSICS_ROWS), &filter);
    *hits += count > 0 ? (uint32_t)count : 0;
    return count < 0 ? 0
                     : (uint32_t)rt_hash_bytes(rt_physics_hits(physics), (size_t)count * sizeof(rt_hit2d));
}

static void roll(uint32_t input, uint32_t tick) {
    const uint32_t seed[4] = {input, tick, 1, 2};
    rt_prng_seed(&dice, (const uint8_t *)seed);
}

static void play(rt_game *game) {
    rt_physics *physics = RT_PHYSICS(game);
    for (uint32_t turns = 0; turns < 3; turns++) {
        *game->Notes.digest = *game->Notes.digest * 31 + ask(physics, game->Notes.hits);
        if (tick_input != 0 && pick(2)) edit(game);
    }
    rt_physics_event event;
    for (uint32_t index = 0; rt_physics_event_at(physics, index, &event); index++)
        *game->Notes.digest = *game->Notes.digest * 31 + (uint32_t)rt_hash_bytes(&event, sizeof event);
    *game->Notes.events += rt_physics_event_count(physics);
}

RT_SYSTEM(Before, .phase = RT_SIMULATE_A) {
    roll(tick_input, rt_tick_of(game));
    play(game);
    for (int32_t entity = 0; entity < PHYSICS_ROWS; entity++) {
        // It refuses those that are no longer characters.
        if (RT_HAS(game, entity, Character)) (void)rt_physics_move(RT_PHYSICS(game), entity);
    }
}

RT_SYSTEM(After, .phase = RT_SIMULATE_B) {
    play(game);
}

RT_SYSTEM(Build, .phase = RT_SIMULATE_A) {
    const rt_vec2 room[] = {{-12, 0}, {-4, 0}, {0, -1}, {4, 0}, {12, 0}, {12, 12}, {-12, 12}};
    rt_shape2d walls = rt_convex(room, sizeof room / sizeof *room, 0);
    walls.form = RT_FORM_LOOP;
    walls.layer = UINT32_MAX;
    const int32_t ground = rt_spawn(game);
    RT_ADD(game, ground, RigidBody);
    game->RigidBody.type[ground] = RT_STATIC_BODY;
    RT_REQUIRE(game, rt_physics_set_shapes(RT_PHYSICS(game), ground, &walls, 1));
}

void physics_world_create(physics_world *made, bool wild) {
    static const rt_system *const systems[] = {&Before, &After, NULL};
    const rt_runner_options options = {.schema = rt_game_schema(),
                                       .systems = systems,
                                       .setup = &Build,
                                       .max_entities = PHYSICS_ROWS,
                                       .window_ticks = PHYSICS_WINDOW,
                                       .max_players = 1,
                                       .input_capacity = 1,
                                       .signal_bytes_per_tick = 1024,
                                       .state_bytes = 64,
                                       .scratch_bytes = 65536};
    goes_wild = wild;
    made->memory = calloc(rt_runner_bytes(&options), 1);
    REQUIRE(rt_runner_start(&made->runner, &options, made->memory) == RT_OK);
}

void physics_world_destroy(physics_world *made) {
    free(made->memory);
}

rt_error physics_world_tick(physics_world *played, uint32_t input) {
    tick_input = input;
    return rt_runner_tick(&played->runner);
}

void physics_world_look(physics_world *played, uint32_t input) {
    uint32_t hits = 0;
    roll(input, 0);
    ask(rt_physics_of(played->runner.world), &hits);
}

static void require_ordered(const contacts_columns *table) {
    for (uint32_t row = 0; row < *table->record.length; row++) {
        REQUIRE(table->a[row] < table->b[row] && table->b[row] < PHYSICS_ROWS);
        REQUIRE(row == 0 || rt_key_before(rt_key_at(table, row - 1), rt_key_at(table, row)));
    }
}

void physics_world_require_valid(const physics_world *played) {
    const rt_physics *physics = rt_physics_of(played->runner.world);
    const placement *placed = &physics->placement;
    require_ordered(&physics->awake_contacts);
    require_ordered(&physics->resting_contacts);
    uint32_t bodies = 0;
    uint32_t proxies = 0;
    for (uint32_t row = 0; row < PHYSICS_ROWS; row++) {
        if (!rt_bit(placed->settled_bits, row)) continue;
        const proxy_span own = rt_proxies_of(placed, row);
        bodies++;
        proxies += (uint32_t)(own.end - own.first);
    }
    REQUIRE(bodies == placed->settled_count && proxies == placed->settled_proxy_count);
    REQUIRE(rt_find_non_finite(played->runner.world) == NULL &&
            rt_find_stray_write(played->runner.world) == NULL);
}
