/* Systems that go wrong in each way that C can. */

#include "core.h"

enum { FAIL, ENGINE_ERROR, TRAP, OUT_OF_BOUNDS, STACK_OVERFLOW, LATE_STATE, TABLE_FULL };

// NOLINTNEXTLINE(misc-no-recursion): overflowing the stack is the point
__attribute__((noinline)) static uint32_t descend(const volatile uint8_t *above) {
    volatile uint8_t frame[50000];
    frame[0] = above[0];
    return frame[0] == 0 ? 0 : descend(frame) + frame[0];
}

RT_SYSTEM(Saboteur, .writes = "Score.hits") {
    RT_EACH_INPUT(game, Sabotage, order) {
        *game->Score.hits += 1000;
        RT_ADD(game, rt_spawn(game), Hull);
        RT_EMIT(game, Launched, 0);
        const uint8_t kind = order.data->kind;
        if (kind == FAIL) rt_fail(game, "The réacteur blew up");
        if (kind == ENGINE_ERROR) RT_ADD(game, RT_NO_ENTITY, Frozen);
        if (kind == TRAP) __builtin_trap();
        if (kind == OUT_OF_BOUNDS) game->Score.hits[(size_t)kind << 28] = 1;
        if (kind == STACK_OVERFLOW) *game->Score.hits = descend(&kind);
        if (kind == LATE_STATE) rt_game_state(game, 1);
        if (kind == TABLE_FULL) RT_TABLE_RESIZE(game, Wrecks, RT_TABLE_PUSH(game, Wrecks) + 9);
    }
}

RT_SYSTEM(Liar, .writes = "") {
    game->Hull.radius[0] += 1;
}

/* Adds up its data. It writes to the first weight if that is negative. */
RT_SYSTEM(Surveyor, .writes = "Score.hits") {
    uint32_t length;
    const uint8_t *tiles = RT_DATA(game, uint8_t, "level.layers[0].tiles", &length);
    for (uint32_t i = 0; i < length; i++) *game->Score.hits += tiles[i];
    if (!rt_has_data(game, "weights")) return;
    double *weights = (double *)RT_DATA(game, double, "weights", NULL);
    if (weights[0] < 0) weights[0] = 0;
    *game->Score.hits += (uint32_t)weights[0];
}

/* Adds up every pair of claims, through their whole arrays. */
RT_SYSTEM(Auditor, .writes = "Score.hits") {
    RT_EACH_INPUT(game, Claim, outer) {
        RT_EACH_INPUT(game, Claim, inner) {
            for (uint32_t i = 0; i < 600; i++) *game->Score.hits += inner.data->hits[i] * outer.data->times;
        }
        *game->Score.hits += 1000U * outer.data->hitsLength;
    }
}
