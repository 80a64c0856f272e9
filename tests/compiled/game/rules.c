/* A small game that uses each part of the C interface. twin.ts is the same game in TypeScript. */

#include "core.h"

enum { ROCKS = 60, MAX_PAIRS = 4096 };

RT_SYSTEM(Populate) {
    for (int i = 0; i < ROCKS; i++) {
        const int32_t rock = rt_spawn(game);
        RT_ADD(game, rock, Place);
        RT_ADD(game, rock, Motion);
        RT_ADD(game, rock, Hull);
        if (i % 7 == 3) RT_ADD(game, rock, Frozen);
        game->Place.x[rock] = (float)(rt_prng_float(rt_prng_of(game)) * 100 - 50);
        game->Place.y[rock] = (float)rt_prng_up_to(rt_prng_of(game), 99) - 50;
        game->Motion.x[rock] = (float)(rt_sin(i) / rt_config_of(game)->fps);
    }
}

static int32_t ship_of(rt_game *game, uint32_t slot) {
    int32_t ship = rt_ref_get(game->Pilot.ship, (int32_t)slot);
    if (ship != RT_NO_ENTITY) return ship;
    ship = rt_spawn(game);
    RT_ADD(game, ship, Place);
    RT_ADD(game, ship, Motion);
    rt_ref_set(game->Pilot.ship, (int32_t)slot, ship);
    return ship;
}

static void launch(rt_game *game, int32_t ship, double angle) {
    const int32_t shot = rt_spawn(game);
    RT_ADD(game, shot, Place);
    RT_ADD(game, shot, Motion);
    RT_ADD(game, shot, Shot);
    game->Place.x[shot] = game->Place.x[ship];
    game->Place.y[shot] = game->Place.y[ship];
    game->Motion.x[shot] = (float)(2 * rt_cos(angle));
    game->Motion.y[shot] = (float)(2 * rt_sin(angle));
    rt_ref_set(game->Shot.owner, shot, ship);
    RT_EMIT(game, Launched, 0);
}

RT_SYSTEM(Control, .writes = "Place Motion.x, Motion.y Pilot") {
    RT_EACH_INPUT(game, Steer, steer) {
        const int32_t ship = ship_of(game, steer.slot);
        game->Motion.x[ship] = steer.data->x;
        game->Motion.y[ship] = steer.data->y;
        RT_EACH_INPUT(game, Fire, fire) {
            if (fire.slot != steer.slot) continue;
            game->Pilot.shots[fire.slot]++;
            launch(game, ship, fire.data->angle + (fire.data->wide ? fire.data->spread[1] : 0));
        }
    }
}

RT_SYSTEM(Move, .writes = "Place Motion.heading") {
    const RT_FIELDS(Place) place = game->Place;
    const RT_FIELDS(Motion) motion = game->Motion;
    RT_EACH(game, Moving, entity) {
        place.x[entity] += motion.x[entity];
        place.y[entity] += motion.y[entity];
    }
    const rt_column_job turn = {
        .operation = RT_OP_ATAN2,
        .out = rt_game_column(game, motion.heading),
        .a = rt_game_column(game, motion.y),
        .b = rt_game_column(game, motion.x),
        .length = 1,
    };
    RT_REQUIRE(game, rt_columns_apply(&turn, RT_MEMBERS(game, Moving)));
}

static void *index_hulls(rt_game *game) {
    rt_collision *hulls = rt_game_collision(game, game->Place.x, game->Place.y, MAX_PAIRS);
    rt_game_collision_bind(game, hulls, RT_BODY_RADIUS, game->Hull.radius);
    return hulls;
}

static void note_wreck(rt_game *game, float x, int32_t victim) {
    const int32_t row = RT_TABLE_PUSH(game, Wrecks);
    game->Wrecks.x[row] = x;
    rt_ref_set(game->Wrecks.victim, row, victim);
    if (row == 2) RT_TABLE_INSERT(game, Wrecks, 1, 1);
    if (row == 4) RT_TABLE_SWAP_REMOVE(game, Wrecks, 0);
    if (row == 4) RT_TABLE_REMOVE(game, Wrecks, 1, 2);
}

RT_SYSTEM(Strike, .create = index_hulls, .phase = RT_SIMULATE_B,
          .writes = "Shot.fuel Hull.trail Score Wrecks") {
    rt_collision *hulls = self;
    rt_game_collision_build(game, hulls, game->Hulls);
    for (int32_t row = 0; row < RT_TABLE_LENGTH(game, Wrecks); row++) game->Wrecks.fade[row]++;
    RT_EACH(game, Shots, shot) {
        const float x = game->Place.x[shot];
        const float y = game->Place.y[shot];
        if (rt_collision_query(hulls, x, y, x, y, 0, RT_ALL_LAYERS) == 0) {
            if (--game->Shot.fuel[shot] == 0) rt_despawn(game, shot);
            continue;
        }
        const int32_t victim = rt_collision_results_of(hulls)->rows[0];
        const bool strong = RT_REMOVE(game, victim, Frozen);
        game->Hull.trail[victim][2] = (int16_t)rt_tick_of(game);
        rt_ref_set(rt_ref_at(game->Score.last, ++*game->Score.hits % 2), 0, victim);
        RT_EMIT(game, Hit, .strong = strong, .x = x, .victim = rt_entity_handle(rt_world_of(game), victim));
        note_wreck(game, x, victim);
        rt_despawn(game, shot);
        /* One hit a tick, so that the test sees `break` leave every run. */
        break;
    }
}
