// What tests/scene cannot reach: a wrapping version, and state blocks that hold anything at all.
#include <stdlib.h>

#include "check.h"
#include "retick/spatial_cell.h"
#include "retick/streaming_grid.h"

static const rt_aabb UNIT_CUBE = {{0, 0, 0}, {1, 1, 1}};

static uint32_t next_random(void) {
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(state >> 33);
}

// Small numbers as well as wild ones, since those are the ones that pass for indices.
static void *garbage(size_t bytes) {
    uint32_t *words = malloc(bytes);
    const uint32_t kept_bits = next_random() % 2 ? 7 : UINT32_MAX;
    for (size_t i = 0; i < bytes / 4; i++)
        words[i] = next_random() & (next_random() % 8 ? kept_bits : UINT32_MAX);
    return words;
}

static void a_wrapping_version_skips_zero(void) {
    rt_spatial_cell cell;
    void *state = calloc(1, rt_cell_bytes(1));
    rt_cell_open(&cell, state, 1);
    cell.versions[0] = (1 << 22) - 2;
    const rt_cell_handle last = rt_cell_alloc(&cell, &UNIT_CUBE);
    CHECK_EQ(last, 0xFFFFFC00U);
    CHECK(rt_cell_free(&cell, last));
    rt_cell_compact(&cell);
    CHECK_EQ(rt_cell_alloc(&cell, &UNIT_CUBE), 1 << 10);
    CHECK_EQ(rt_cell_row(&cell, last), RT_CELL_MISS);
    free(state);
}

static void a_damaged_cell_stays_in_its_block(void) {
    enum { CAPACITY = 5 };
    uint32_t out[CAPACITY];
    for (uint32_t round = 0; round < 2000; round++) {
        rt_spatial_cell cell;
        void *state = garbage(rt_cell_bytes(CAPACITY));
        rt_cell_open(&cell, state, CAPACITY);
        rt_cell_free(&cell, cell.handles[round % CAPACITY]);
        rt_cell_alloc(&cell, &UNIT_CUBE);
        REQUIRE(rt_cell_query(&cell, &UNIT_CUBE, out) == rt_cell_query_dense(&cell, &UNIT_CUBE, out));
        rt_cell_compact(&cell);
        CHECK(cell.counts->rows_in_use <= CAPACITY);
        free(state);
    }
}

static void a_damaged_grid_stays_in_its_block(void) {
    const rt_grid_config config = {.cell_width = 1, .margin_radius = 4, .max_materialized_cells = 6};
    REQUIRE(rt_grid_check(&config) == RT_OK);
    void *scratch = malloc(rt_grid_scratch_bytes(&config));
    for (uint32_t round = 0; round < 2000; round++) {
        void *state = garbage(rt_grid_state_bytes(&config));
        const rt_streaming_grid *grid = rt_grid_open(&config, state, scratch);
        rt_grid_materialize(grid, (int32_t)(round % 3), 0, 0);
        rt_grid_classify(grid, &(rt_grid_observer){0}, 1);
        const uint32_t count = rt_grid_take_transitions(grid);
        CHECK(count <= 6);
        for (const rt_grid_transition *step = grid->transitions; step < grid->transitions + count; step++) {
            rt_grid_commit(grid, (int32_t)step->id, (rt_domain)step->from, (rt_domain)step->to);
        }
        for (int32_t id = -1; id <= 6; id++) {
            rt_grid_unpin(grid, id);
            rt_grid_release(grid, id);
        }
        free(state);
    }
    free(scratch);
}

int main(void) {
    RUN(a_wrapping_version_skips_zero);
    RUN(a_damaged_cell_stays_in_its_block);
    RUN(a_damaged_grid_stays_in_its_block);
    return check_report();
}
