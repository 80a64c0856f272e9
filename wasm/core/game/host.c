/* What bindings/compiled/ calls in a game's module. */

#include <retick/game.h>

RT_EXPORT_HOST uint64_t rt_host_schema_hash(const rt_system *system) {
    return system->schema()->desc.schema_hash;
}

RT_EXPORT_HOST rt_game *rt_host_reserve(rt_world *world, const rt_system *system, double fps) {
    return rt_game_reserve(world, system->schema(), fps);
}

RT_EXPORT_HOST void rt_host_bind(rt_game *game, const rt_system *system) {
    system->schema()->bind(game);
}

RT_EXPORT_HOST void *rt_host_create(rt_game *game, const rt_system *system) {
    return system->create != NULL ? system->create(game) : NULL;
}

RT_EXPORT_HOST void rt_host_update(rt_game *game, const rt_system *system, void *self) {
    system->update(game, self);
}
