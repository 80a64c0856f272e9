#include "check.h"
#include "replication/replicator.h"
#include "support/replicated_world.h"

#include <retick/snapshot.h>
#include <retick/state.h>
#include <string.h>

static uint8_t bytes[REPLICATED_MAX_BYTES], other_bytes[REPLICATED_MAX_BYTES];

static rt_plane plane_of(rt_type type, uint32_t length) {
    return (rt_plane){.info = {.type = type, .length = length}, .row_bytes = rt_type_bytes(type) * length};
}

// Also decodes the bytes, over the base.
static void check_encoding(rt_plane plane, rt_plane_rule rule, const void *cell, const void *base,
                           const char *expected, uint32_t expected_bytes) {
    rt_writer to = {bytes, 0, sizeof bytes};
    rt_cell_encode(&to, &plane, &rule, cell, base);
    CHECK_EQ(to.size, expected_bytes);
    CHECK_BYTES(bytes, expected, expected_bytes);
    uint8_t decoded[16];
    memcpy(decoded, base, rt_cell_bytes(&plane, &rule));
    rt_reader from = {bytes, to.size, false};
    rt_cell_decode(&from, &plane, &rule, decoded);
    CHECK(!from.failed && from.left == 0);
    CHECK_BYTES(decoded, cell, rt_cell_bytes(&plane, &rule));
}

static const uint8_t zeros[16];
static const rt_plane_rule pod = {.encoding = RT_POD};
static const rt_plane_rule compressed = {.encoding = RT_DELTA_COMPRESSED};
static const rt_plane_rule list = {.encoding = RT_SERIALIZED, .extent = RT_LIST};
static const rt_plane_rule string = {.encoding = RT_SERIALIZED, .extent = RT_STRING};
static const rt_plane_rule option = {.encoding = RT_SERIALIZED, .extent = RT_OPTION};

static void encodes_values(void) {
    const rt_plane word = plane_of(RT_UINT32, 1);
    check_encoding(plane_of(RT_FLOAT32, 1), pod, &(float){100}, zeros, "\0\0\xc8\x42", 4);
    check_encoding(word, compressed, &(uint32_t){300}, zeros, "\xac\x02", 2);
    check_encoding(word, compressed, &(uint32_t){301}, &(uint32_t){300}, "\x01", 1);
    check_encoding(word, compressed, &(uint32_t){301}, &(uint32_t){301}, "\x00", 1);
    check_encoding(plane_of(RT_UINT32, 3), compressed, (uint32_t[]){1, 2, 3}, zeros, "\1\2\3", 3);
    check_encoding(plane_of(RT_UINT8, 2), list, "\7\0\1", zeros, "\1\0\0\0\1\0\0\0\7", 9);
    check_encoding(plane_of(RT_UINT8, 4), string, "hi\0\0\2", zeros, "\2hi", 3);
    check_encoding(plane_of(RT_UINT8, 1), option, "\0\0", "\5\1", "\0", 1);
    check_encoding(plane_of(RT_UINT8, 1), option, "\5\1", zeros, "\1\5", 2);
    check_encoding(plane_of(RT_UINT32, 2), (rt_plane_rule){.encoding = RT_GPU_HANDLE}, "asset-id", zeros,
                   "asset-id", 8);
}

static bool refuses(rt_plane plane, rt_plane_rule rule, const char *encoded, size_t count) {
    uint8_t cell[16] = {0};
    rt_reader from = {(const uint8_t *)encoded, count, false};
    rt_cell_decode(&from, &plane, &rule, cell);
    return from.failed;
}

static void refuses_bad_values(void) {
    CHECK(refuses(plane_of(RT_FLOAT32, 1), pod, "\0\0\0", 3));
    CHECK(refuses(plane_of(RT_UINT32, 1), compressed, "\x80", 1));
    CHECK(refuses(plane_of(RT_UINT8, 1), compressed, "\x80\x02", 2));
    CHECK(refuses(plane_of(RT_FLOAT64, 1), compressed, "\xff\xff\xff\xff\xff\xff\xff\xff\xff\x02", 10));
    CHECK(refuses(plane_of(RT_UINT8, 2), string, "\3abc", 4));
    CHECK(refuses(plane_of(RT_UINT8, 2), list, "\1\0\0\0\2\0\0\0\7", 9));
    CHECK(refuses(plane_of(RT_UINT8, 1), option, "\2\5", 2));
}

static void row_lists_survive_any_spacing(void) {
    static uint32_t rows[64], previous_rows[64], read_rows[RT_MAX_ROWS];
    for (uint32_t step = 1; step < RT_MAX_ROWS / 64; step = step * 3 + 1) {
        for (uint32_t i = 0; i < 64; i++) rows[i] = i < 63 ? i * step : RT_MAX_ROWS - 1;
        for (uint32_t count = 1; count <= 64; count += 21) {
            rt_writer to = {bytes, 0, sizeof bytes};
            rt_put_rows(&to, &(rt_row_list){rows, count}, &(rt_row_list){previous_rows, 0});
            rt_row_list read = {read_rows, 0};
            rt_take_rows(&(rt_reader){bytes, to.size, false}, &read, RT_MAX_ROWS);
            CHECK_EQ(read.count, count);
            CHECK_BYTES(read_rows, rows, count * sizeof *rows);
        }
    }
}

static void a_client_sees_what_the_server_shows_it(void) {
    replicated_world server;
    replicated_world client;
    replicated_world_create(&server);
    replicated_world_create(&client);
    rt_baseline *baseline = rt_baseline_create(server.replicator);
    for (uint32_t tick = 1; tick <= 300; tick++) {
        replicated_world_step(&server);
        if (tick % 100 == 1) rt_baseline_reset(baseline, 1, tick);
        REQUIRE(replicated_world_apply(&client, bytes, replicated_world_delta(baseline, bytes)) == RT_OK);
        const uint32_t size = rt_snapshot_capture(server.replicator, RT_LIVE, NULL, 1, bytes, sizeof bytes);
        CHECK_EQ(rt_snapshot_capture(client.replicator, RT_LIVE, NULL, 1, other_bytes, sizeof other_bytes),
                 size);
        REQUIRE(memcmp(bytes, other_bytes, size) == 0);
    }
    CHECK(rt_entity_count(client.world) > 10);
    replicated_world_require_valid(&client);
    replicated_world_destroy(&server);
    replicated_world_destroy(&client);
}

static void a_full_snapshot_gives_the_same_future(void) {
    replicated_world saved;
    replicated_world loaded;
    replicated_world_create(&saved);
    replicated_world_create(&loaded);
    for (uint32_t tick = 0; tick < 40; tick++) replicated_world_step(&saved);
    for (uint32_t tick = 0; tick < 90; tick++) replicated_world_step(&loaded);
    const uint32_t size =
        rt_snapshot_capture(saved.replicator, RT_LIVE, NULL, RT_NO_VIEWER, bytes, sizeof bytes);
    CHECK_EQ(rt_snapshot_restore(loaded.replicator, bytes, size, &(rt_restore_plan){.mode = RT_REPLACE}),
             RT_OK);
    for (uint32_t tick = 0; tick < 20; tick++) {
        CHECK_EQ(rt_state_hash(loaded.world, RT_LIVE), rt_state_hash(saved.world, RT_LIVE));
        replicated_world_step(&saved);
        replicated_world_step(&loaded);
    }
    replicated_world_destroy(&saved);
    replicated_world_destroy(&loaded);
}

// The restore removes entities from rows that the snapshot's world had never used.
static void a_smaller_snapshot_leaves_nothing_outside_the_state(void) {
    replicated_world restored;
    replicated_world joiner;
    replicated_world_create(&restored);
    replicated_world_create(&joiner);
    const uint32_t size =
        rt_snapshot_capture(restored.replicator, RT_LIVE, NULL, RT_NO_VIEWER, bytes, sizeof bytes);
    for (uint32_t tick = 0; tick < 40; tick++) replicated_world_step(&restored);
    rt_restore_plan plan = {.mode = RT_REPLACE_ON_THIS_TICK};
    CHECK_EQ(rt_snapshot_restore(restored.replicator, bytes, size, &plan), RT_OK);
    const uint32_t state_bytes = (uint32_t)rt_state_export(restored.world, RT_LIVE);
    CHECK_EQ(rt_state_load(joiner.world, rt_state_buffer(restored.world), state_bytes, false), RT_OK);
    for (uint32_t tick = 0; tick < 10; tick++) {
        replicated_world_step(&restored);
        replicated_world_step(&joiner);
        CHECK_EQ(rt_state_hash(joiner.world, RT_LIVE), rt_state_hash(restored.world, RT_LIVE));
    }
    replicated_world_destroy(&restored);
    replicated_world_destroy(&joiner);
}

int main(void) {
    RUN(encodes_values);
    RUN(refuses_bad_values);
    RUN(row_lists_survive_any_spacing);
    RUN(a_client_sees_what_the_server_shows_it);
    RUN(a_full_snapshot_gives_the_same_future);
    RUN(a_smaller_snapshot_leaves_nothing_outside_the_state);
    return check_report();
}
