#include "check.h"
#include "rollback/hash.h"

#include <retick/references.h>
#include <retick/state.h>
#include <retick/tables.h>
#include <retick/timeline.h>
#include <stdlib.h>
#include <string.h>

enum { SINGLETON, CONTACTS, RESERVE = 50, WINDOW = 8 };
enum { KEY, DEPTH, PATH, CARGO, PATH_LENGTH = 70 };

static const double usual_depth = 1.5;
static const rt_field_desc contact[] = {{.type = RT_UINT16, .length = 1},
                                        {.type = RT_FLOAT32, .length = 1, .defaults = &usual_depth},
                                        {.type = RT_UINT8, .length = PATH_LENGTH},
                                        {.type = RT_OWNED, .length = 1}};
static const rt_record_desc records[] = {{contact, 1, 0}, {contact, 4, 0}};

typedef struct sample {
    uint32_t reserve;
    rt_world_desc desc;
    void *memory;
    rt_world *world;
    uint16_t *keys;
    float *depths;
    uint8_t (*paths)[PATH_LENGTH];
} sample;

static void create(sample *made, uint32_t reserve) {
    static const uint32_t shard_rows[] = {10};
    made->reserve = reserve;
    made->desc = (rt_world_desc){.seed = {3},
                                 .records = records,
                                 .singleton_count = 1,
                                 .table_count = 1,
                                 .table_rows = &made->reserve,
                                 .shard_rows = shard_rows,
                                 .shard_count = 1,
                                 .max_players = 1,
                                 .window_ticks = WINDOW,
                                 .input_capacity = 1};
    made->memory = calloc(1, (size_t)rt_world_bytes(&made->desc));
    made->world = rt_world_create(&made->desc, made->memory);
    REQUIRE(made->world != NULL);
    made->keys = rt_column(made->world, CONTACTS, KEY);
    made->depths = rt_column(made->world, CONTACTS, DEPTH);
    made->paths = rt_column(made->world, CONTACTS, PATH);
    rt_world_start(made->world);
}

static int32_t length_of(const sample *of) {
    return (int32_t)*rt_table_length(of->world, CONTACTS);
}

// A row whose key is zero has the defaults.
typedef struct model {
    int32_t length;
    uint16_t keys[RESERVE];
} model;

static void splice(model *rows, int32_t row, int32_t removed, int32_t added) {
    uint16_t *at = rows->keys + row;
    memmove(at + added, at + removed, (size_t)(rows->length - row - removed) * sizeof *at);
    memset(at, 0, (size_t)added * sizeof *at);
    rows->length += added - removed;
}

static void edit(sample *game, model *rows, rt_prng *prng) {
    rt_world *world = game->world;
    const int32_t row = (int32_t)rt_prng_up_to(prng, (uint32_t)rows->length + 2) - 1;
    const int32_t count = (int32_t)rt_prng_up_to(prng, 6) - 1;
    const int32_t kind = (int32_t)rt_prng_up_to(prng, 9);
    const bool placed = row >= 0 && row <= rows->length && count >= 0;
    const bool in_use = row >= 0 && row < rows->length;
    if (kind < 3) {
        const bool fits = rows->length + count <= RESERVE;
        CHECK_EQ(rt_table_insert(world, CONTACTS, row, count), !placed ? RT_ERROR_NO_SUCH_ROW
                                                               : fits  ? RT_OK
                                                                       : RT_ERROR_TABLE_FULL);
        if (placed && fits) splice(rows, row, 0, count);
    } else if (kind == 3) {
        const bool valid = placed && row + count <= rows->length;
        CHECK_EQ(rt_table_remove(world, CONTACTS, row, count), valid ? RT_OK : RT_ERROR_NO_SUCH_ROW);
        if (valid) splice(rows, row, count, 0);
    } else if (kind == 4) {
        CHECK_EQ(rt_table_swap_remove(world, CONTACTS, row), in_use ? RT_OK : RT_ERROR_NO_SUCH_ROW);
        if (in_use) rows->keys[row] = rows->keys[--rows->length];
    } else if (kind == 5) {
        const int32_t length = rows->length + count - 3;
        const rt_error error = length < 0         ? RT_ERROR_NO_SUCH_ROW
                               : length > RESERVE ? RT_ERROR_TABLE_FULL
                                                  : RT_OK;
        CHECK_EQ(rt_table_resize(world, CONTACTS, length), error);
        if (error == RT_OK && count > 3) splice(rows, rows->length, 0, count - 3);
        if (error == RT_OK) rows->length = length;
    } else if (in_use) {
        game->keys[row] = rows->keys[row] = (uint16_t)(1 + rt_prng_up_to(prng, 200));
        game->depths[row] = rows->keys[row];
        game->paths[row][PATH_LENGTH - 1] = (uint8_t)rows->keys[row];
    }
}

static void require_rows(const sample *game, const model *rows) {
    REQUIRE(length_of(game) == rows->length && rt_find_stray_write(game->world) == NULL);
    for (int32_t row = 0; row < rows->length; row++) {
        const uint16_t key = rows->keys[row];
        REQUIRE(game->keys[row] == key && game->paths[row][PATH_LENGTH - 1] == key);
        REQUIRE(game->depths[row] == (key == 0 ? usual_depth : key));
    }
}

static void follows_a_model_through_rollbacks_and_aborts(void) {
    sample game;
    create(&game, RESERVE);
    // History must see a change of length by itself, and a write that no system declares.
    for (uint32_t field = KEY; field <= CARGO; field++) rt_column_declare(game.world, CONTACTS, field, false);
    rt_prng prng = *rt_world_prng(game.world);
    model saved[WINDOW + 1] = {0};
    for (uint32_t step = 0; step < 3000; step++) {
        uint32_t tick = rt_world_tick(game.world);
        model rows = saved[tick % (WINDOW + 1)];
        REQUIRE(rt_tick_begin(game.world, false) == RT_OK);
        for (uint32_t i = step % 5; i > 0; i--) edit(&game, &rows, &prng);
        require_rows(&game, &rows);
        if (step % 11 == 0) {
            rt_tick_abort(game.world);
        } else {
            rt_tick_end(game.world);
            saved[++tick % (WINDOW + 1)] = rows;
        }
        if (tick - rt_verified_tick(game.world) == WINDOW) rt_verify(game.world, tick - WINDOW + 1);
        if (step % 7 == 0) {
            tick -= (uint32_t)rt_prng_up_to(&prng, tick - rt_verified_tick(game.world));
            REQUIRE(rt_roll_back(game.world, tick) == RT_OK);
        }
        require_rows(&game, &saved[tick % (WINDOW + 1)]);
    }
    free(game.memory);
}

static void rows_own_entities_until_they_go(void) {
    sample game;
    create(&game, RESERVE);
    rt_world *world = game.world;
    rt_tick_begin(world, false);
    CHECK_EQ(rt_reference_set(world, CONTACTS, CARGO, 0, 0, RT_NO_ENTITY), RT_ERROR_NO_SUCH_ROW);
    rt_table_resize(world, CONTACTS, 4);
    for (int32_t row = 0; row < 4; row++)
        CHECK_EQ(rt_reference_set(world, CONTACTS, CARGO, row, 0, rt_entity_create(world, 0)), RT_OK);
    rt_table_swap_remove(world, CONTACTS, 0);
    rt_table_remove(world, CONTACTS, 1, 1);
    rt_table_insert(world, CONTACTS, 0, 1);
    rt_tick_end(world);
    for (int32_t entity = 0; entity < 4; entity++)
        CHECK_EQ(rt_entity_strong_count(world, entity), entity >= 2);
    CHECK_EQ(rt_entity_count(world), 2);
    CHECK_EQ(rt_reference_get(world, CONTACTS, CARGO, 1, 0), 3);
    CHECK_EQ(rt_state_load(world, rt_state_buffer(world), (uint32_t)rt_state_export(world, 1), false), RT_OK);
    free(game.memory);
}

static void other_records_and_reserves_are_refused(void) {
    sample game;
    create(&game, RESERVE);
    for (uint32_t record = SINGLETON; record <= CONTACTS + 1; record += 2) {
        CHECK(rt_table_length(game.world, record) == NULL);
        CHECK_EQ(rt_table_insert(game.world, record, 0, 1), RT_ERROR_NO_SUCH_FIELD);
        CHECK_EQ(rt_table_swap_remove(game.world, record, 0), RT_ERROR_NO_SUCH_FIELD);
        CHECK_EQ(rt_table_resize(game.world, record, 0), RT_ERROR_NO_SUCH_FIELD);
    }
    rt_table_resize(game.world, CONTACTS, 2);
    CHECK_EQ(rt_table_insert(game.world, CONTACTS, 2, INT32_MAX), RT_ERROR_TABLE_FULL);
    CHECK_EQ(rt_table_remove(game.world, CONTACTS, 1, INT32_MAX), RT_ERROR_NO_SUCH_ROW);
    CHECK_EQ(rt_table_resize(game.world, CONTACTS, INT32_MIN), RT_ERROR_NO_SUCH_ROW);
    for (game.reserve = 0; game.reserve <= RT_MAX_ROWS + 1; game.reserve += RT_MAX_ROWS + 1)
        CHECK_SAME(rt_world_bytes(&game.desc), 0);
    free(game.memory);
}

static void a_state_with_a_wrong_length_changes_nothing(void) {
    enum { ROWS = 3, ROW_BYTES = 2 + 4 + PATH_LENGTH + 8 };
    sample game;
    create(&game, RESERVE);
    rt_tick_begin(game.world, false);
    rt_table_resize(game.world, CONTACTS, ROWS);
    rt_tick_end(game.world);
    const uint64_t hash = rt_state_hash(game.world, RT_LIVE);
    const uint32_t bytes = (uint32_t)rt_state_export(game.world, 1);
    uint8_t *state = memcpy(malloc(bytes), rt_state_buffer(game.world), bytes);
    const uint32_t lengths[] = {0,           ROWS - 1,        ROWS + 1,   RESERVE,
                                RESERVE + 1, RT_MAX_ROWS + 1, UINT32_MAX, ROWS};
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
        const size_t checksum_at = bytes - sizeof(uint64_t);
        memcpy(state + checksum_at - (size_t)ROWS * ROW_BYTES - sizeof *lengths, &lengths[i],
               sizeof *lengths);
        memcpy(state + checksum_at, &(uint64_t){rt_hash_bytes(state, checksum_at)}, sizeof(uint64_t));
        const rt_error refusal = lengths[i] == RESERVE + 1 ? RT_ERROR_TABLE_FULL : RT_ERROR_STATE_DAMAGED;
        CHECK_EQ(rt_state_load(game.world, state, bytes, false), lengths[i] == ROWS ? RT_OK : refusal);
        CHECK_EQ(rt_state_hash(game.world, RT_LIVE), hash);
        CHECK(rt_find_stray_write(game.world) == NULL);
    }
    CHECK_EQ(rt_table_overflow(game.world)->table, CONTACTS);
    CHECK_EQ(rt_table_overflow(game.world)->rows, RESERVE + 1);
    free(state);
    free(game.memory);
}

int main(void) {
    RUN(follows_a_model_through_rollbacks_and_aborts);
    RUN(rows_own_entities_until_they_go);
    RUN(other_records_and_reserves_are_refused);
    RUN(a_state_with_a_wrong_length_changes_nothing);
    return check_report();
}
