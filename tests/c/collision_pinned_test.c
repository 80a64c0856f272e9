// The scene of tests/scene/pinned.test.ts, which runs it in WebAssembly.
#include <stdlib.h>
#include <string.h>

#include "check.h"
#include "retick/collision.h"

enum { ROWS = 200, MAX_PAIRS = 4096 };

static uint32_t mix(uint32_t digest, double value) {
    const float rounded = (float)value;
    uint32_t bits;
    memcpy(&bits, &rounded, sizeof bits);
    return (digest ^ bits) * 16777619U;
}

static void pushes_and_sweeps_give_the_pinned_bits(void) {
    static float x[ROWS], y[ROWS], half_width[ROWS], radius[ROWS];
    static int32_t rows[ROWS];
    for (int32_t i = 0; i < ROWS; i++) {
        rows[i] = i;
        x[i] = (float)(i * 37 % 101 / 3.0);
        y[i] = (float)(i * 53 % 97 / 3.0);
        half_width[i] = (float)(i % 3);
        radius[i] = (float)(1 + i % 7 / 7.0);
    }
    void *memory = malloc(rt_collision_bytes(ROWS, MAX_PAIRS));
    rt_collision *index = rt_collision_init(memory, ROWS, MAX_PAIRS);
    rt_collision_bind(index, RT_BODY_X, x, RT_FLOAT32, 0);
    rt_collision_bind(index, RT_BODY_Y, y, RT_FLOAT32, 0);
    rt_collision_bind(index, RT_BODY_HALF_WIDTH, half_width, RT_FLOAT32, 0);
    rt_collision_bind(index, RT_BODY_RADIUS, radius, RT_FLOAT32, 0);
    const rt_hit *hit = &rt_collision_results_of(index)->hit;
    uint32_t digest = 0;
    for (int32_t round = 0; round < 20; round++) {
        rt_collision_build(index, rows, ROWS);
        CHECK(rt_collision_sweep(index, -40, round, 40, 20, 0, 0, 0.3, RT_ALL_LAYERS, RT_NO_ENTITY));
        digest = mix(mix(mix(digest, hit->row), hit->fraction), hit->normal_y);
        rt_collision_find_pairs(index);
        rt_collision_push_apart(index, 2, 0.7);
        for (int32_t row = 0; row < ROWS; row++) digest = mix(digest, (double)x[row] - y[row]);
    }
    CHECK_EQ(digest, 2943596691U);
    free(memory);
}

int main(void) {
    RUN(pushes_and_sweeps_give_the_pinned_bits);
    return check_report();
}
