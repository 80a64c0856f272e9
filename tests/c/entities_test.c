#include "check.h"
#include "support/sample_world.h"
#include "world/arena.h"

#include <retick/components.h>
#include <retick/filter.h>
#include <retick/references.h>

// The row's first entity is remembered in a field, and then four billion others live and die there.
static void check_version_wrap(bool in_bulk) {
    sample_world sample = sample_world_create();
    rt_world *world = sample.world;
    const int32_t row = rt_entity_create(world, 1);
    const int32_t watcher = rt_entity_create(world, 0);
    rt_component_add(world, watcher, TETHER);
    CHECK_EQ(rt_reference_set(world, TETHER, TETHER_ANCHOR, watcher, 0, row), RT_OK);
    world->versions[row] = UINT32_MAX - 1;
    const rt_handle last = rt_entity_handle(world, row);
    rt_entity_remove(world, row);
    sample_world_step(&sample);

    if (in_bulk) {
        CHECK_EQ(rt_entities_create(world, 1, 3), RT_OK);
    } else {
        CHECK_EQ(rt_entity_create(world, 1), row);
    }
    CHECK_EQ(rt_entity_handle(world, row), 1ULL << 32 | 1U << RT_HANDLE_INDEX_BITS);
    CHECK_EQ(rt_entity_resolve(world, last), RT_NO_ENTITY);
    CHECK_EQ(rt_reference_get(world, TETHER, TETHER_ANCHOR, watcher, 0), RT_NO_ENTITY);
    sample_world_destroy(&sample);
}

static void a_version_wraps_to_one_and_revives_no_reference(void) {
    check_version_wrap(false);
    check_version_wrap(true);
}

static void a_filter_gives_runs_that_cross_words_and_shards(void) {
    sample_world sample = sample_world_create();
    rt_world *world = sample.world;
    for (uint32_t shard = 0; shard < 2; shard++) {
        CHECK_EQ(rt_entities_create(world, shard, shard == 0 ? 45 : 70), RT_OK);
        rt_component_add_all(world, rt_entities_created(world), BODY);
        rt_component_add_all(world, rt_entities_created(world), LIFE);
    }
    rt_component_remove(world, 0, LIFE);
    rt_entity_remove(world, 96);
    const rt_rows *rows = rt_filter_rows(world, sample.bodies);
    const rt_run expected[] = {{1, 95}, {97, 18}};
    REQUIRE(rows->run_count == 2);
    CHECK_BYTES(rows->runs, expected, sizeof expected);
    CHECK_EQ(rows->row_count, 113);
    sample_world_destroy(&sample);
}

static void arguments_out_of_range_are_refused(void) {
    sample_world sample = sample_world_create();
    rt_world *world = sample.world;
    const int32_t entity = rt_entity_create(world, 0);
    CHECK_EQ(rt_entity_create(world, 2), -RT_ERROR_NO_SUCH_SHARD);
    CHECK_EQ(rt_entities_create(world, 0, UINT32_MAX), RT_ERROR_ENTITY_CAPACITY);
    CHECK_EQ(rt_component_add(world, entity, SCORE), RT_ERROR_NO_SUCH_FIELD);
    CHECK_EQ(rt_component_add(world, INT32_MAX, BODY), RT_ERROR_NO_SUCH_ENTITY);
    CHECK_EQ(rt_reference_set(world, SCORE, 0, 0, 0, entity), RT_ERROR_NO_SUCH_FIELD);
    CHECK_EQ(rt_reference_get(world, TETHER, TETHER_CARGO, -5, 0), RT_NO_ENTITY);
    CHECK(rt_column(world, BODY, 3) == NULL);
    CHECK(rt_filter_create(world, (const uint32_t[]){SCORE}, 1, 0) == NULL);
    CHECK(rt_scratch_alloc(world, UINT32_MAX) == NULL);
    CHECK(rt_state_alloc(world, 4) == NULL);
    CHECK(rt_world_bytes(&(rt_world_desc){0}) == 0);
    sample_world_destroy(&sample);
}

int main(void) {
    RUN(a_version_wraps_to_one_and_revives_no_reference);
    RUN(a_filter_gives_runs_that_cross_words_and_shards);
    RUN(arguments_out_of_range_are_refused);
    return check_report();
}
