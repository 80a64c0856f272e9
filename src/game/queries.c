/* Connects the scene queries to a game's columns and filters. */

#include "world/arena.h"
#include "world/values.h"

#include <retick/game.h>

rt_number_column rt_game_column(rt_game *game, void *column) {
    const rt_world *world = rt_world_of(game);
    for (uint32_t plane = 0; plane < world->plane_count; plane++) {
        const rt_plane_info *info = &world->planes[plane].info;
        if (world->live[plane] == column && info->role == RT_PLANE_FIELD &&
            info->record < world->component_count && !rt_type_is_reference(info->type))
            return (rt_number_column){.data = column, .type = (rt_type)info->type};
    }
    rt_fail(game, "Expected a column of a component");
}

rt_collision *rt_game_collision(rt_game *game, void *x, void *y, uint32_t max_pairs) {
    const uint32_t rows = rt_config_of(game)->max_entities;
    const size_t bytes = rt_collision_bytes(rows, max_pairs);
    if (bytes == 0) rt_fail(game, "A collision index takes up to 2,097,152 entities and 4,194,304 pairs");
    rt_collision *index = rt_collision_init(rt_game_scratch(game, bytes), rows, max_pairs);
    rt_game_collision_bind(game, index, RT_BODY_X, x);
    rt_game_collision_bind(game, index, RT_BODY_Y, y);
    return index;
}

void rt_game_collision_bind(rt_game *game, rt_collision *index, rt_body_field field, void *column) {
    rt_collision_bind(index, field, column, rt_game_column(game, column).type, 0);
}

void rt_game_collision_build(rt_game *game, rt_collision *index, rt_filter *filter) {
    rt_world *world = rt_world_of(game);
    const int32_t *entities = rt_filter_entities(world, filter);
    rt_require(game, rt_collision_build(index, entities, rt_filter_rows(world, filter)->row_count),
               "Cannot index the bodies");
}
