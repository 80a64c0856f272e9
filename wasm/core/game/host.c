/* What bindings/compiled/ calls in a game's module, and the layouts that it reads. */

#include <retick/game.h>

#ifdef __wasm32__
#define EXPORT(name) __attribute__((export_name(#name))) name

_Static_assert(offsetof(rt_system, writes) == 16 && offsetof(rt_system, phase) == 20, "inspect.ts");
_Static_assert(offsetof(rt_game_base, error) == 24 && offsetof(rt_game_base, failure) == 28, "game.ts");

uint64_t EXPORT(rt_host_schema_hash)(const rt_system *system) {
    return system->schema()->desc.schema_hash;
}

rt_game *EXPORT(rt_host_reserve)(rt_world *world, const rt_system *system, double fps) {
    return rt_game_reserve(world, system->schema(), fps);
}

void EXPORT(rt_host_bind)(rt_game *game, const rt_system *system) {
    system->schema()->bind(game);
}

void *EXPORT(rt_host_create)(rt_game *game, const rt_system *system) {
    return system->create != NULL ? system->create(game) : NULL;
}

void EXPORT(rt_host_update)(rt_game *game, const rt_system *system, void *self) {
    system->update(game, self);
}
#endif
