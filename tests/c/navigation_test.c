// Random layers of awkward sizes, with each grid and crowd in a block of exactly its size.
#include "check.h"
#include "navigation/grid.h"
#include "rollback/hash.h"

#include <retick/crowd.h>

#include <stdlib.h>
#include <string.h>

enum { UNITS = 40, ROUNDS = 12 };

static uint32_t seed = 1;
/* Of every answer, which must be the same bits on any processor. */
static uint64_t digest;

static uint32_t below(uint32_t limit) {
    seed = seed * 1664525u + 1013904223u;
    return (seed >> 8) % limit;
}

static void note(const void *bytes, size_t count) {
    digest = digest * 31 + rt_hash_bytes(bytes, count);
}

typedef struct scene {
    rt_world_desc desc;
    rt_grid_desc size;
    void *memory;
    rt_layer *layer;
    rt_nav_grid *grid;
} scene;

static rt_nav_grid *create_grid(const rt_nav_desc *desc) {
    const size_t bytes = rt_nav_bytes(desc);
    REQUIRE(bytes > 0);
    return rt_nav_init(memset(malloc(bytes), 0xa5, bytes), desc);
}

static void open_scene(scene *s, rt_grid_desc size, double radius, bool diagonals) {
    static const rt_field_desc field = {.type = RT_UINT8, .length = 1};
    static const rt_record_desc record = {&field, 1, 0};
    static const uint32_t rows = 1;
    s->size = size;
    s->desc = (rt_world_desc){.records = &record,
                              .grids = &s->size,
                              .grid_count = 1,
                              .shard_rows = &rows,
                              .shard_count = 1,
                              .max_players = 1,
                              .window_ticks = 2,
                              .input_capacity = 8,
                              .signal_bytes_per_tick = 2048,
                              .scratch_bytes = 65536};
    s->memory = calloc(1, (size_t)rt_world_bytes(&s->desc));
    s->layer = rt_layer_of(rt_world_create(&s->desc, s->memory), 0, 0);
    s->grid = create_grid(&(rt_nav_desc){s->layer, 2, diagonals, 0, 0, 1, radius});
    memset(rt_layer_edit(s->layer, 0, size.width * size.height), 1, (size_t)size.width * size.height);
}

static void change_cells(scene *s, uint32_t round) {
    const uint32_t cells = s->size.width * s->size.height;
    for (uint32_t left = round % 3 == 2 ? cells / 6 : 3; left > 0; left--) {
        uint8_t *cell = rt_layer_edit(s->layer, below(cells), 1);
        *cell = (uint8_t)(below(3) == 0 ? 0 : round < ROUNDS / 2 ? 1 : below(256));
    }
}

/* Some are outside the layer, and some on the edges of cells. */
static rt_nav_point any_point(const scene *s) {
    const double x = below(4 * s->size.width + 9) / 4.0 - 1;
    return (rt_nav_point){x, below(4 * s->size.height + 9) / 4.0 - 1};
}

/* The path and the field are two algorithms, and the second grid has seen only the layer as it is now. */
static void check_ways(scene *s) {
    rt_nav_grid *fresh = create_grid(&s->grid->desc);
    for (int i = 0; i < 8; i++) {
        const rt_nav_point from = any_point(s), to = any_point(s);
        const uint32_t budget = i == 0 ? 3 : UINT32_MAX;
        const rt_nav_path path = *rt_nav_find_path(s->grid, from.x, from.y, to.x, to.y, budget, i % 2);
        const rt_nav_path again = *rt_nav_find_path(fresh, from.x, from.y, to.x, to.y, budget, i % 2);
        CHECK_EQ(path.work, again.work);
        if (CHECK_EQ(path.point_count, again.point_count))
            CHECK_BYTES(path.points, again.points, path.point_count * sizeof *path.points);
        note(path.points, path.point_count * sizeof *path.points);

        CHECK_EQ(rt_nav_connects(s->grid, from.x, from.y, to.x, to.y), path.status != RT_PATH_UNREACHABLE);
        if (rt_nav_is_clear(s->grid, from.x, from.y, to.x, to.y)) CHECK(path.status != RT_PATH_UNREACHABLE);
        const rt_nav_sample *sample =
            rt_nav_sample_at(s->grid, rt_nav_flow(s->grid, &to, 1, budget), from.x, from.y);
        if (path.status == RT_PATH_FOUND && sample->complete) CHECK_SAME(sample->cost, path.cost);
        note(sample, 3 * sizeof(double));
    }
    free(fresh);
}

static void check_crowd(scene *s) {
    double numbers[RT_CROWD_KIND][UNITS] = {{0}};
    uint8_t bytes[2][UNITS] = {{0}};
    int32_t rows[UNITS];
    rt_crowd *crowd =
        rt_crowd_init(memset(malloc(rt_crowd_bytes(UNITS)), 0xa5, rt_crowd_bytes(UNITS)), UNITS, 30);
    rt_crowd_add_grid(crowd, s->grid);
    for (int field = 0; field < RT_CROWD_KIND; field++)
        rt_crowd_bind(crowd, field, numbers[field], RT_FLOAT64, 0);
    for (int i = 0; i < 2; i++) rt_crowd_bind(crowd, RT_CROWD_STATUS + i, bytes[i], RT_UINT8, 0);
    const rt_nav_point goals[] = {any_point(s), {1e30, -1e30}}, heap = any_point(s);
    for (int32_t unit = 0; unit < UNITS; unit++) {
        const rt_nav_point at = unit == 0 ? goals[1] : unit < 30 ? heap : any_point(s);
        rows[unit] = unit;
        numbers[RT_CROWD_X][unit] = at.x;
        numbers[RT_CROWD_Y][unit] = at.y;
        numbers[RT_CROWD_GOAL_X][unit] = goals[unit % 7 == 1].x;
        numbers[RT_CROWD_GOAL_Y][unit] = goals[unit % 7 == 1].y;
        numbers[RT_CROWD_SPEED][unit] = unit == UNITS - 1 ? 1e9 : unit % 9;
        bytes[0][unit] = (uint8_t)below(4);
        bytes[1][unit] = (uint8_t)below(256);
    }
    for (uint32_t tick = 0; tick < 20; tick++) {
        if (tick % 5 == 0) change_cells(s, 0);
        CHECK_EQ(rt_crowd_step(crowd, rows, tick == 9 ? 0 : UNITS), -1);
    }
    note(numbers, sizeof numbers);
    note(bytes, sizeof bytes);
    numbers[RT_CROWD_Y][3] = NAN;
    CHECK_EQ(rt_crowd_step(crowd, rows, UNITS), 3);
    free(crowd);
}

static void answers_agree_on_any_layer(void) {
    static const rt_grid_desc sizes[] = {{1, 1}, {1, 70}, {300, 1}, {2, 2}, {62, 30}, {63, 62}, {17, 130}};
    static const double radii[] = {0.5, 0.01, 0.3, 1.2, 8};
    for (size_t size = 0; size < sizeof sizes / sizeof *sizes; size++) {
        for (size_t radius = 0; radius < sizeof radii / sizeof *radii; radius++) {
            scene s;
            open_scene(&s, sizes[size], radii[radius], radius != 2);
            for (uint32_t round = 0; round < ROUNDS; round++) {
                check_ways(&s);
                if (round % 6 == 1) check_crowd(&s);
                change_cells(&s, round);
            }
            free(s.grid);
            free(s.memory);
        }
    }
    CHECK_EQ(digest, 0x316b57beb19b9b63);
}

static void limits_are_refused(void) {
    rt_layer layer = {NULL, RT_UINT8, RT_NAV_MAX_SIDE, 1};
    CHECK(rt_nav_bytes(&(rt_nav_desc){&layer, 1, true, 0, 0, 1, 8}) > 0);
    CHECK_EQ(rt_nav_bytes(&(rt_nav_desc){&layer, 1, true, 0, 0, 1, 8.1}), 0);
    CHECK_EQ(rt_nav_bytes(&(rt_nav_desc){&layer, 0, true, 0, 0, 1, 1}), 0);
    CHECK_EQ(rt_nav_bytes(&(rt_nav_desc){&layer, 1, true, 0, 0, NAN, 1}), 0);
    layer.width++;
    CHECK_EQ(rt_nav_bytes(&(rt_nav_desc){&layer, 1, true, 0, 0, 1, 1}), 0);
    CHECK_EQ(rt_crowd_bytes(RT_CROWD_MAX_ROWS + 1), 0);
}

int main(void) {
    RUN(answers_agree_on_any_layer);
    RUN(limits_are_refused);
    return check_report();
}
