#include "scene/carve.h"
#include "solver/solver.h"
#include "world/models.h"

#include <string.h>

enum { SPARE_PROXIES = 32768, PROXIES_PER_ROW = 2, PAIRS_PER_CONTACT = 4 };

static uint32_t power_of_two_above(uint32_t value) {
    return 2U << (31 - __builtin_clz(value | 1));
}

static void lay_out_models(model_cache *cache, uintptr_t *cursor, uint32_t words) {
    const uint32_t most_shapes = words / RT_SMALLEST_SHAPE_WORDS + 1;
    cache->words = rt_carve(cursor, words, sizeof(uint32_t));
    cache->draft = rt_carve(cursor, words + RT_LIST_HEADER_WORDS, sizeof(uint32_t));
    cache->points = rt_carve(cursor, words / 2 + 1, sizeof(vec2));
    cache->parts = rt_carve(cursor, most_shapes, sizeof(part));
    cache->models = rt_carve(cursor, most_shapes, sizeof(model));
    cache->id_mask = power_of_two_above(most_shapes + most_shapes / 2) - 1;
    cache->by_id = rt_carve(cursor, cache->id_mask + 1, sizeof(uint32_t));
}

static void lay_out_placement(placement *placed, uintptr_t *cursor, uint32_t rows) {
    placed->capacity = rt_min(SPARE_PROXIES + PROXIES_PER_ROW * rows, RT_INDEX_MASK);
    for (uint32_t i = 0; i < 2; i++) {
        proxy_set *set = i == 0 ? &placed->loose : &placed->settled;
        set->proxies = rt_carve(cursor, placed->capacity, sizeof(proxy));
        rt_tree_lay_out(&set->tree, cursor, placed->capacity, placed->capacity);
    }
    const uint32_t words = rt_words_for(rows);
    placed->bodies = rt_carve(cursor, rows + 1, sizeof(body));
    placed->slot_of_row = rt_carve(cursor, rows, sizeof(uint32_t));
    placed->first_proxy_of_row = rt_carve(cursor, rows, sizeof(uint32_t));
    placed->settled_bits = rt_carve(cursor, words, sizeof(uint32_t));
    for (uint32_t i = 0; i < RT_WATCHED_WORDS; i++)
        placed->as_settled.words[i] = rt_carve(cursor, words * 32, sizeof(uint32_t));
    for (uint32_t i = 0; i < RT_WATCHED_BYTES; i++)
        placed->as_settled.bytes[i] = rt_carve(cursor, words * 32, 1);
}

/* Only what a world uses is ever touched. */
static uintptr_t lay_out(rt_physics *physics, solver *work, uintptr_t cursor, const rt_world_desc *desc) {
    uint32_t rows = 0;
    for (uint32_t shard = 0; shard < desc->shard_count; shard++) rows += desc->shard_rows[shard];
    const uint32_t contacts = desc->table_rows[RT_CONTACTS_TABLE];
    const uint32_t joints = desc->table_rows[RT_JOINTS_TABLE];
    work->states = rt_carve(&cursor, rows + 2, sizeof(motion_state));
    work->integrations = rt_carve(&cursor, rows + 1, sizeof(integration));
    work->colours_of_slot = rt_carve(&cursor, rows + 1, sizeof(uint32_t));
    work->batches = rt_carve(&cursor, contacts + RT_COLOUR_COUNT, sizeof(contact_batch));
    work->joints = rt_carve(&cursor, joints, sizeof(joint_work));
    lay_out_models(&physics->models, &cursor, desc->table_rows[RT_SHAPES_TABLE]);
    lay_out_placement(&physics->placement, &cursor, rows);

    physics->pair_capacity = rt_min(PAIRS_PER_CONTACT * contacts, RT_INDEX_MASK);
    const uint32_t resting = desc->table_rows[RT_RESTING_TABLE];
    const uint32_t hits = rt_max(physics->placement.capacity, contacts + resting);
    const uint32_t items = rt_max(rt_max(physics->pair_capacity + 1, hits), joints);
    physics->items = rt_carve(&cursor, items, sizeof(uint64_t));
    physics->spare_items = rt_carve(&cursor, items, sizeof(uint64_t));
    physics->pairs = rt_carve(&cursor, physics->pair_capacity + 1, sizeof(proxy_pair));
    physics->contacts = rt_carve(&cursor, contacts, sizeof(contact));
    physics->spare_contacts = rt_carve(&cursor, contacts, sizeof(contact));
    physics->uncolliding = rt_carve(&cursor, joints, sizeof(uint64_t));
    physics->islands_to_wake = rt_carve(&cursor, rt_words_for(rows), sizeof(uint32_t));
    physics->island_of_slot = rt_carve(&cursor, rows + 1, sizeof(uint32_t));
    physics->found = rt_carve(&cursor, physics->placement.capacity, sizeof(const proxy *));
    physics->hits = rt_carve(&cursor, hits, sizeof(rt_hit2d));
    physics->unsorted_hits = rt_carve(&cursor, hits, sizeof(rt_hit2d));
    return cursor;
}

static uintptr_t array_bytes(const rt_world_desc *desc) {
    rt_physics physics;
    solver work;
    return lay_out(&physics, &work, 0, desc);
}

double rt_physics_bytes(const rt_world_desc *desc) {
    return (double)(rt_padded(sizeof(rt_physics)) + rt_padded(sizeof(solver)) + rt_padded(array_bytes(desc)));
}

/* `columns` is a pointer for each of the record's first fields, and then a `record`. */
static void bind(rt_world *world, void *columns, record *about, uint32_t number) {
    const size_t count = (size_t)((uint8_t *)about - (uint8_t *)columns) / sizeof(void *);
    const uint32_t first = world->first_field_plane[number];
    memcpy(columns, &world->live[first], count * sizeof(void *));
    *about = (record){&world->planes[first], rt_table_length(world, number), number,
                      world->planes[first].info.row_count};
}

#define BIND(columns, number) bind(world, &physics->columns, &physics->columns.record, number)

static void bind_records(rt_physics *physics) {
    rt_world *world = physics->world;
    BIND(transform, RT_TRANSFORM_COMPONENT);
    BIND(body, RT_BODY_COMPONENT);
    BIND(character, RT_CHARACTER_COMPONENT);
    BIND(refs, RT_REFS_COMPONENT);
    BIND(settings, world->component_count + RT_SETTINGS_SINGLETON);
    BIND(ledger, world->component_count + RT_LEDGER_SINGLETON);
    BIND(shapes, world->first_table + RT_SHAPES_TABLE);
    BIND(joints, world->first_table + RT_JOINTS_TABLE);
    BIND(awake_contacts, world->first_table + RT_CONTACTS_TABLE);
    BIND(resting_contacts, world->first_table + RT_RESTING_TABLE);
    BIND(events, world->first_table + RT_EVENTS_TABLE);
    const transform_columns *pose = &physics->transform;
    const body_columns *columns = &physics->body;
    physics->live = (watched){
        {(uint32_t *)pose->x, (uint32_t *)pose->y, (uint32_t *)pose->rotation,
         (uint32_t *)columns->gravity_scale, columns->shapes},
        {columns->type, columns->fixed_rotation, columns->can_sleep},
    };
    /* Physics marks what it writes, so history need never compare these. */
    rt_record_lend(world, RT_REFS_COMPONENT, false);
    rt_record_lend(world, physics->ledger.record.number, false);
    for (uint32_t table = RT_SHAPES_TABLE; table <= RT_EVENTS_TABLE; table++)
        rt_record_lend(world, world->first_table + table, false);
}

rt_physics *rt_physics_create(rt_world *world, double fps) {
    if (rt_physics_bytes(world->desc) > (double)(world->memory.end - world->memory.next)) return NULL;
    rt_physics *physics = rt_scratch_alloc(world, sizeof *physics);
    physics->world = world;
    physics->fps = fps;
    physics->solver = rt_scratch_alloc(world, sizeof(solver));
    lay_out(physics, physics->solver, (uintptr_t)rt_scratch_alloc(world, (uint32_t)array_bytes(world->desc)),
            world->desc);
    physics->solver->no_contact.gaps[0] = physics->solver->no_contact.gaps[1] = RT_NO_POINT;
    physics->placement.restores = world->restores - 1;
    bind_records(physics);
    return world->physics = physics;
}
