#include "replicated_world.h"

#include "check.h"
#include "replication/wire.h"

#include <retick/components.h>
#include <retick/grids.h>
#include <retick/lists.h>
#include <retick/references.h>
#include <retick/signals.h>
#include <retick/state.h>
#include <retick/tables.h>
#include <retick/timeline.h>
#include <stdlib.h>
#include <string.h>

enum {
    UNIT,
    KIT,
    LINK,
    COMPONENTS,
    MATCH = COMPONENTS,
    PLAYER,
    CARGO,
    SECRETS,
    PATHS,
    STOCKS,
    LAND,
    ROWS = 45
};

#define FIELD(of_type, count) \
    { .type = (of_type), .length = (count) }
static const rt_field_desc unit[] = {FIELD(RT_INT8, 1), FIELD(RT_FLOAT32, 2), FIELD(RT_UINT16, 1),
                                     FIELD(RT_FLOAT64, 1), FIELD(RT_UINT32, 1)};
static const rt_field_desc kit[] = {FIELD(RT_UINT16, 3), FIELD(RT_UINT16, 1), FIELD(RT_UINT8, 5),
                                    FIELD(RT_UINT16, 1), FIELD(RT_FIX16, 1),  FIELD(RT_BOOL, 1),
                                    FIELD(RT_UINT32, 2)};
static const rt_field_desc link[] = {FIELD(RT_ENTITY, 1), FIELD(RT_OWNED, 1)};
static const rt_field_desc score[] = {FIELD(RT_UINT32, 1), FIELD(RT_OWNED, 1)};
static const rt_field_desc cargo[] = {FIELD(RT_UINT8, 2), FIELD(RT_UINT16, 1), FIELD(RT_OWNED, 1),
                                      FIELD(RT_FLOAT32, 1)};
static const rt_field_desc player[] = {FIELD(RT_UINT32, 1), FIELD(RT_OWNED, 1), FIELD(RT_UINT32, 1)};
static const rt_field_desc path[] = {FIELD(RT_UINT8, 1), FIELD(RT_OWNED, 1)};
static const rt_field_desc stock[] = {FIELD(RT_INT32, 1), FIELD(RT_ENTITY, 1)};
static const rt_field_desc land[] = {FIELD(RT_UINT8, 1), FIELD(RT_UINT16, 1)};
static const rt_record_desc records[] = {{unit, 5, RT_RECORD_TRACKED},
                                         {kit, 7, 0},
                                         {link, 2, 0},
                                         {score, 2, 0},
                                         {player, 3, 0},
                                         {cargo, 4, 0},
                                         {score, 2, 0},
                                         {path, 2, 0},
                                         {stock, 2, 0},
                                         {land, 2, 0}};
// A list of the first table's rows is longer than any of entities.
static const uint32_t table_rows[] = {70, 3, 24, 5};
static const rt_list_desc lists[] = {{UNIT, 4}, {PLAYER, 2}};
// Its second page is short.
static const rt_grid_desc grids[] = {{19, 15}};
static const rt_record_desc signals[] = {{link, 1, 0}};
static const uint8_t reach[] = {RT_UNLESS_ABOUT_HIDDEN};
static const uint32_t shard_rows[] = {20, ROWS - 20};

static const rt_plane_rule field_rules[][7] = {
    [UNIT] = {{.encoding = RT_POD},
              {.encoding = RT_DELTA_COMPRESSED},
              {.encoding = RT_DELTA_COMPRESSED, .condition = RT_OWNER_ONLY},
              {.encoding = RT_OPAQUE, .max_bytes = 8},
              {.encoding = RT_SERIALIZED, .condition = RT_SKIP_OWNER}},
    [KIT] = {{.encoding = RT_SERIALIZED, .extent = RT_LIST},
             {0},
             {.encoding = RT_SERIALIZED, .extent = RT_STRING, .condition = RT_SKIP_OWNER},
             {0},
             {.encoding = RT_SERIALIZED, .extent = RT_OPTION},
             {0},
             {.encoding = RT_GPU_HANDLE}},
    [LINK] = {{.encoding = RT_POD}, {.encoding = RT_POD}},
    [MATCH] = {{.encoding = RT_POD}, {.encoding = RT_POD}},
    [PLAYER] = {{.encoding = RT_POD, .condition = RT_OWNER_ONLY},
                {.encoding = RT_POD},
                {.encoding = RT_SERIALIZED}},
    [CARGO] = {{.encoding = RT_SERIALIZED, .extent = RT_LIST},
               {0},
               {.encoding = RT_POD},
               {.encoding = RT_DELTA_COMPRESSED}},
    [SECRETS] = {{.encoding = RT_POD, .condition = RT_OWNER_ONLY}},
    [LAND] = {{.encoding = RT_DELTA_COMPRESSED}},
};

static const rt_world_desc description = {
    .seed = {7},
    .records = records,
    .component_count = COMPONENTS,
    .singleton_count = 1,
    .player_resource_count = 1,
    .table_count = 4,
    .lists = lists,
    .list_count = 2,
    .table_rows = table_rows,
    .grids = grids,
    .grid_count = 1,
    .shard_rows = shard_rows,
    .shard_count = 2,
    .max_players = 2,
    .window_ticks = 2,
    .input_capacity = 8,
    .signal_bytes_per_tick = 2048,
    .state_bytes = 64,
    .scratch_bytes = 65536,
};

void replicated_world_create(replicated_world *sample) {
    *sample = (replicated_world){.memory = calloc(1, (size_t)rt_world_bytes(&description))};
    rt_world *world = sample->world = rt_world_create(&description, sample->memory);
    REQUIRE(rt_plane_count(world) <= REPLICATED_MAX_PLANES && rt_state_alloc(world, 8) != NULL);
    sample->desc =
        (rt_replication_desc){.rules = sample->rules, .signals = signals, .reach = reach, .signal_count = 1};
    for (uint32_t plane = 0; plane < rt_plane_count(world); plane++) {
        const rt_plane_info *info = rt_plane_describe(world, plane);
        const uint32_t role = info->role;
        if (role == RT_PLANE_FIELD) sample->rules[plane] = field_rules[info->record][info->field];
        if (role == RT_PLANE_FIELD && sample->desc.owner_plane == 0) sample->desc.owner_plane = plane;
        sample->names[plane][0] = (char)('A' + plane);
        const bool derived = role == RT_PLANE_TICK || role == RT_PLANE_EXTENTS || role == RT_PLANE_PLAYERS ||
                             role == RT_PLANE_ALIVE || role == RT_PLANE_OWNERS;
        if (!derived) sample->rules[plane].name = sample->names[plane];
    }
    sample->replicator = rt_replicator_create(world, &sample->desc);
    rt_world_start(world);
}

void replicated_world_destroy(replicated_world *sample) {
    free(sample->memory);
}

static uint32_t below(rt_world *world, uint32_t end) {
    return (uint32_t)rt_prng_up_to(rt_world_prng(world), end - 1);
}

static void edit_list(rt_world *world, uint32_t record, uint32_t field, int32_t row) {
    rt_list *list = rt_list_of(world, record, field);
    const uint32_t length = (uint32_t)rt_list_length(list, row);
    const int32_t index = (int32_t)below(world, length + 1);
    const int32_t removed = (int32_t)below(world, 3);
    rt_list_splice(list, row, index, removed, record == UNIT ? (int32_t)below(world, 4) : 0);
    const int32_t place =
        record == UNIT ? rt_list_place(list, row, index) : rt_map_put(list, row, (int32_t)below(world, 9));
    if (place < 0) return;
    if (record == UNIT) ((uint8_t *)rt_column(world, PATHS, 0))[place] = (uint8_t)below(world, 9);
    rt_reference_set(world, record == UNIT ? PATHS : STOCKS, 1, place, 0, (int32_t)below(world, ROWS));
}

static void write_any_field(rt_world *world, uint32_t record, int32_t row) {
    const uint32_t field = below(world, records[record].field_count);
    const rt_field_desc *about = &records[record].fields[field];
    const uint32_t bytes = rt_type_bytes(about->type) * about->length;
    if (rt_list_of(world, record, field) != NULL) {
        edit_list(world, record, field, row);
    } else if (about->type >= RT_ENTITY) {
        rt_reference_set(world, record, field, row, 0, (int32_t)below(world, ROWS));
    } else {
        uint8_t *values = rt_column(world, record, field);
        values[(uint32_t)row * bytes + below(world, about->length) * rt_type_bytes(about->type)] =
            (uint8_t)below(world, 3);
    }
}

static void edit_table(rt_world *world, uint32_t table) {
    const uint32_t *length = rt_table_length(world, table);
    rt_table_insert(world, table, (int32_t)below(world, *length + 1), (int32_t)below(world, 5));
    rt_table_swap_remove(world, table, (int32_t)below(world, *length + 1));
    if (below(world, 30) == 0) rt_table_resize(world, table, (int32_t)below(world, 80));
    for (uint32_t i = 0; *length > 0 && i < 3; i++)
        write_any_field(world, table, (int32_t)below(world, *length));
}

void replicated_world_step(replicated_world *sample) {
    rt_world *world = sample->world;
    if (rt_tick_begin(world, false) != RT_OK) return;
    rt_entity_create(world, below(world, 2));
    rt_entity_remove(world, (int32_t)below(world, ROWS));
    rt_component_remove(world, (int32_t)below(world, ROWS), below(world, COMPONENTS));
    write_any_field(world, MATCH, 0);
    write_any_field(world, PLAYER, (int32_t)below(world, 2));
    edit_table(world, CARGO);
    edit_table(world, SECRETS);
    uint8_t *cell = rt_layer_edit(rt_layer_of(world, LAND, below(world, 2)), below(world, 300), 1);
    if (cell != NULL) *cell = (uint8_t)below(world, 3);
    for (uint32_t i = 0; i < 40; i++) {
        const int32_t entity = (int32_t)below(world, ROWS);
        const uint32_t component = below(world, COMPONENTS);
        if (rt_component_add(world, entity, component) != RT_OK) continue;
        write_any_field(world, component, entity);
        const rt_handle handle = rt_entity_handle(world, entity);
        if (i == 0) rt_entity_retain(world, entity);
        if (i < 4) rt_signal_emit(world, 0, &handle, sizeof handle);
        if (i > 3) rt_entity_release(world, entity);
    }
    rt_tick_end(world);
    while (rt_signal_next(world) != NULL) continue;
    rt_verify(world, rt_world_tick(world));
}

uint32_t replicated_world_delta(rt_baseline *baseline, uint8_t *out) {
    const double most_bytes = rt_baseline_observe(baseline, NULL, false);
    REQUIRE(most_bytes <= REPLICATED_MAX_BYTES);
    rt_delta_begin(baseline, out, (uint32_t)most_bytes);
    for (const rt_delta_item *item; (item = rt_delta_next_opaque(baseline)) != NULL;)
        memcpy(rt_delta_put_opaque(baseline, sizeof(double)), item->data, sizeof(double));
    const uint32_t bytes = rt_delta_end(baseline);
    REQUIRE(bytes <= most_bytes);
    return bytes;
}

rt_error replicated_world_apply(replicated_world *sample, const uint8_t *bytes, uint32_t count) {
    rt_world *world = sample->world;
    const rt_error error = rt_delta_check(sample->replicator, bytes, count);
    if (error != RT_OK) return error;
    rt_delta_apply(sample->replicator);
    for (const rt_delta_item *item; (item = rt_delta_next_item(sample->replicator)) != NULL;) {
        REQUIRE(item->data >= bytes && item->data + item->size <= bytes + count);
        if (item->plane != 0 && rt_component_has(world, (int32_t)item->row, UNIT))
            memcpy((double *)rt_column(world, UNIT, 3) + item->row, item->data, item->size);
    }
    rt_tick_end(world);
    return rt_verify(world, rt_world_tick(world));
}

uint32_t replicated_edit(uint8_t *bytes, uint32_t count, const uint8_t *edits, size_t edit_bytes) {
    if (edit_bytes > 0 && edits[0] % 2 == 1 && edit_bytes < REPLICATED_MAX_BYTES - sizeof(rt_envelope)) {
        memcpy(bytes + sizeof(rt_envelope), edits + 1, edit_bytes - 1);
        count = (uint32_t)(sizeof(rt_envelope) + edit_bytes - 1);
    } else {
        for (size_t at = 1; at + 3 <= edit_bytes; at += 3)
            bytes[(edits[at] | (uint32_t)edits[at + 1] << 8) % count] = edits[at + 2];
    }
    rt_envelope_seal(&(rt_writer){bytes, count, count});
    return count;
}

void replicated_world_require_valid(replicated_world *sample) {
    const int32_t bytes = rt_state_export(sample->world, RT_LIVE);
    REQUIRE(rt_state_load(sample->world, rt_state_buffer(sample->world), (uint32_t)bytes, false) == RT_OK);
}
