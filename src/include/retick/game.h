#ifndef RETICK_GAME_H
#define RETICK_GAME_H

/*
 * What a game's C systems are written with. They include the core.h that is generated from their schema,
 * which includes this and defines `struct rt_game`: a member for each component, singleton, player resource,
 * table, grid and filter.
 */

#include <retick/collision.h>
#include <retick/columns.h>
#include <retick/components.h>
#include <retick/filter.h>
#include <retick/fix16.h>
#include <retick/grids.h>
#include <retick/inputs.h>
#include <retick/lists.h>
#include <retick/math.h>
#include <retick/references.h>
#include <retick/relations.h>
#include <retick/signals.h>
#include <retick/spatial_cell.h>
#include <retick/streaming_grid.h>
#include <retick/tables.h>
#include <retick/tracking.h>
#include <stddef.h>

typedef struct rt_game rt_game;

/* ---- Systems ---- */

/* A schema as data. The generated `rt_game_schema` gives it. */
typedef struct rt_schema {
    rt_world_desc desc; /* Without the seed and the capacities. */
    bool has_physics2d;
    uint32_t game_bytes;
    void (*bind)(rt_game *game);
} rt_schema;

/*
 * The order of a tick, for every runner. A system is in one of the first two phases. The rest are for
 * subsystems, which are TypeScript, and the last follows a frame's ticks.
 */
typedef enum rt_phase { RT_SIMULATE_A, RT_SIMULATE_B, RT_HARVEST, RT_BOUNDARY, RT_SYNC } rt_phase;

typedef struct rt_system {
    const char *name;
    const rt_schema *(*schema)(void);
    void (*update)(rt_game *game, void *self);
    /* Runs once, before setup. What it returns is the `self` of each update. */
    void *(*create)(rt_game *game);
    /* All that it writes, as in "Transform.x Transform.y Velocity". NULL means that it may write anything. */
    const char *writes;
    rt_phase phase;
} rt_system;

/* `RT_SYSTEM(Move, .writes = "Position") { … }` defines the `rt_system` Move. Its body has `game` and `self`.
 */
#define RT_SYSTEM(...) RT_DEFINE_SYSTEM(__VA_ARGS__, )

#define RT_DEFINE_SYSTEM(id, ...)                                                                        \
    static void rt_update_##id(rt_game *game, void *self);                                               \
    const rt_system id = {.name = #id, .schema = rt_game_schema, .update = rt_update_##id, __VA_ARGS__}; \
    RT_EXPORT_SYSTEM(id)                                                                                 \
    static void rt_update_##id(__attribute__((unused)) rt_game *game, __attribute__((unused)) void *self)

#ifdef __wasm__
#define RT_EXPORT_SYSTEM(id)                                                                         \
    __attribute__((export_name("rt_game_system_" #id))) const rt_system *rt_game_system_##id(void) { \
        return &id;                                                                                  \
    }
#else
#define RT_EXPORT_SYSTEM(id)
#endif

/* ---- The game ---- */

enum { RT_FAILURE_BYTES = 256 };

/* A typed array of the game's static data. Its name is its path, as in "level.layers[0].tiles". */
typedef struct rt_data_array {
    const char *name;
    rt_type type;
    uint32_t length;
    const void *values;
} rt_data_array;

/* The first member of every `struct rt_game`. */
typedef struct rt_game_base {
    rt_world *world;
    void *escape; /* Where a failure jumps to in a native build. */
    double fps;
    const rt_data_array *data; /* Ends with one that has no name. */
    uint32_t max_entities, max_players;
    rt_error error; /* With `failure`, why the last system stopped. */
    char failure[RT_FAILURE_BYTES];
} rt_game_base;

/* Has `fps`, `max_entities` and `max_players`. */
static inline const rt_game_base *rt_config_of(const rt_game *game) {
    return (const rt_game_base *)game;
}

static inline rt_world *rt_world_of(const rt_game *game) {
    return rt_config_of(game)->world;
}

static inline uint32_t rt_tick_of(const rt_game *game) {
    return rt_world_tick(rt_world_of(game));
}

static inline rt_prng *rt_prng_of(const rt_game *game) {
    return rt_world_prng(rt_world_of(game));
}

/* Stops the system and undoes the tick, as a throw does in TypeScript. `attempt` says what failed. */
_Noreturn void rt_fail_with(rt_game *game, rt_error error, const char *attempt);

_Noreturn static inline void rt_fail(rt_game *game, const char *message) {
    rt_fail_with(game, RT_ERROR_SYSTEM_FAILED, message);
}

static inline void rt_require(rt_game *game, rt_error error, const char *attempt) {
    if (error != RT_OK) rt_fail_with(game, error, attempt);
}

/* Fails the tick unless a function of the core returns `RT_OK`. */
#define RT_REQUIRE(game, call) rt_require(game, call, #call)

/* `rt_scratch_alloc` and `rt_state_alloc`, failing when there is no room. */
void *rt_game_scratch(rt_game *game, size_t bytes);
void *rt_game_state(rt_game *game, size_t bytes);

/* ---- Static data ---- */

/*
 * `const uint8_t *lava = RT_DATA(game, uint8_t, "level.lava", &length)`, where `length` may be NULL. It fails
 * if the array is missing or of another type. It searches, so keep the pointer: it lasts as long as the game.
 */
// NOLINTNEXTLINE(bugprone-macro-parentheses): `type` is a type
#define RT_DATA(game, type, name, length) \
    ((const type *)rt_game_data(game, name, RT_TYPE_OF((type)0), length))

// clang-format off
#define RT_TYPE_OF(value) \
    _Generic(value, int8_t: RT_INT8, int16_t: RT_INT16, int32_t: RT_INT32, uint8_t: RT_UINT8, \
             uint16_t: RT_UINT16, uint32_t: RT_UINT32, float: RT_FLOAT32, double: RT_FLOAT64)
// clang-format on

const void *rt_game_data(rt_game *game, const char *name, rt_type type, uint32_t *length);

/* For an array that only some rooms supply. */
bool rt_has_data(const rt_game *game, const char *name);

/* ---- Entities and components ---- */

/* Takes the first shard's lowest free row, and fails if it has none. */
int32_t rt_spawn(rt_game *game);

/* False if it was dead already. It fails for an entity that is strongly referenced. */
bool rt_despawn(rt_game *game, int32_t entity);

/* A component's number, for the functions of the core. */
#define RT_COMPONENT(name) rt_component_id_##name

/* The type of `game->name`. A copy in a local variable lets the compiler vectorise a loop over its columns.
 */
#define RT_FIELDS(name) struct rt_fields_##name

#define RT_ADD(game, entity, name) \
    rt_require(game, rt_component_add(rt_world_of(game), entity, rt_component_id_##name), "Cannot add " #name)
#define RT_REMOVE(game, entity, name) rt_component_remove(rt_world_of(game), entity, rt_component_id_##name)
#define RT_HAS(game, entity, name) rt_component_has(rt_world_of(game), entity, rt_component_id_##name)

/* An `entity` or `owned` field. `row` is an entity, a player slot, a table's row, or 0 for a singleton. */
typedef struct rt_ref {
    rt_game *game;
    uint32_t record, field;
    uint32_t element;
} rt_ref;

/* One element of an `entity[N]` field. */
static inline rt_ref rt_ref_at(rt_ref field, uint32_t element) {
    field.element = element;
    return field;
}

/* The target, or `RT_NO_ENTITY`. */
static inline int32_t rt_ref_get(rt_ref field, int32_t row) {
    return rt_reference_get(rt_world_of(field.game), field.record, field.field, row, field.element);
}

static inline void rt_ref_set(rt_ref field, int32_t row, int32_t target) {
    rt_require(
        field.game,
        rt_reference_set(rt_world_of(field.game), field.record, field.field, row, field.element, target),
        "Cannot set a reference");
}

/* ---- Tables ---- */

/* A table's number, for the functions of the core. Its columns are in `game->name`. */
#define RT_TABLE(name) rt_table_id_##name

#define RT_TABLE_LENGTH(game, name) ((int32_t) * (game)->name.rt_length)

/* Adds a row with the defaults at the end, and gives it. */
#define RT_TABLE_PUSH(game, name) \
    rt_push_row(game, rt_table_id_##name, RT_TABLE_LENGTH(game, name), "Cannot add to " #name)

static inline int32_t rt_push_row(rt_game *game, uint32_t table, int32_t length, const char *attempt) {
    rt_require(game, rt_table_insert(rt_world_of(game), table, length, 1), attempt);
    return length;
}

/* The functions of `retick/tables.h`, failing the tick if the table is full or lacks the row. */
#define RT_TABLE_INSERT(game, name, row, count)                                          \
    rt_require(game, rt_table_insert(rt_world_of(game), rt_table_id_##name, row, count), \
               "Cannot add to " #name)
#define RT_TABLE_REMOVE(game, name, row, count)                                          \
    rt_require(game, rt_table_remove(rt_world_of(game), rt_table_id_##name, row, count), \
               "Cannot remove from " #name)
#define RT_TABLE_SWAP_REMOVE(game, name, row)                                          \
    rt_require(game, rt_table_swap_remove(rt_world_of(game), rt_table_id_##name, row), \
               "Cannot remove from " #name)
#define RT_TABLE_RESIZE(game, name, length) \
    rt_require(game, rt_table_resize(rt_world_of(game), rt_table_id_##name, length), "Cannot resize " #name)

/* ---- Lists and maps ---- */

/*
 * `name` is a field, as in `Unit.path`, and `row` an entity, a player slot or 0. A place is an index into
 * `game->name.value` and a map's `game->name.key`. It lasts until a list of that field changes its length.
 */
// NOLINTBEGIN(bugprone-macro-parentheses): `name` is a path of members
#define RT_LIST_LENGTH(game, name, row) rt_list_length((game)->name.list, row)

/* The place of an element. The later ones follow it. */
#define RT_LIST_AT(game, name, row, index) \
    rt_element_at(game, (game)->name.list, row, index, "Cannot read " #name)

/* Each adds a zero element, and gives its place. */
#define RT_LIST_INSERT(game, name, row, index) \
    rt_element_insert(game, (game)->name.list, row, index, "Cannot add to " #name)
#define RT_LIST_PUSH(game, name, row) rt_element_push(game, (game)->name.list, row, "Cannot add to " #name)

#define RT_LIST_REMOVE(game, name, row, index, count) \
    rt_require(game, rt_list_splice((game)->name.list, row, index, count, 0), "Cannot remove from " #name)

/* The place of a key, or -1. */
#define RT_MAP_FIND(game, name, row, key) rt_map_find((game)->name.list, row, key)

/* The same, but it adds a key that is missing, with a zero value. */
#define RT_MAP_PUT(game, name, row, key) \
    rt_require_place(game, rt_map_put((game)->name.list, row, key), "Cannot add to " #name)

/* False if the map lacks the key. */
#define RT_MAP_DELETE(game, name, row, key) rt_map_delete((game)->name.list, row, key)
// NOLINTEND(bugprone-macro-parentheses)

static inline int32_t rt_require_place(rt_game *game, int32_t place, const char *attempt) {
    if (place < 0) rt_fail_with(game, (rt_error)-place, attempt);
    return place;
}

static inline int32_t rt_element_at(rt_game *game, rt_list *list, int32_t row, int32_t index,
                                    const char *attempt) {
    const int32_t place = rt_list_place(list, row, index);
    return rt_require_place(game, place < 0 ? -RT_ERROR_NO_SUCH_ELEMENT : place, attempt);
}

static inline int32_t rt_element_insert(rt_game *game, rt_list *list, int32_t row, int32_t index,
                                        const char *attempt) {
    rt_require(game, rt_list_splice(list, row, index, 0, 1), attempt);
    return rt_list_place(list, row, index);
}

static inline int32_t rt_element_push(rt_game *game, rt_list *list, int32_t row, const char *attempt) {
    return rt_element_insert(game, list, row, rt_list_length(list, row), attempt);
}

static inline int32_t rt_map_find(rt_list *map, int32_t row, int32_t key) {
    return rt_list_place(map, row, rt_map_search(map, row, key));
}

static inline bool rt_map_delete(rt_list *map, int32_t row, int32_t key) {
    return rt_list_splice(map, row, rt_map_search(map, row, key), 1, 0) == RT_OK;
}

/* ---- Grids ---- */

/* `name` is a layer, as in `Terrain.cost`. `game->name` has its `cells` to read, and its `layer`. */
// NOLINTBEGIN(bugprone-macro-parentheses): `name` is a path of members
#define RT_GRID_GET(game, name, x, y) \
    (game)->name.cells[rt_cell_at(game, (game)->name.layer, x, y, "Cannot read " #name)]

/* The value comes first, since it may read the layer's digest or write the layer too. */
#define RT_GRID_SET(game, name, x, y, value)                                                       \
    do {                                                                                           \
        __typeof__(*(game)->name.cells) rt_value = (value);                                        \
        const uint32_t rt_at = rt_cell_at(game, (game)->name.layer, x, y, "Cannot write " #name);  \
        __builtin_memcpy(rt_layer_edit((game)->name.layer, rt_at, 1), &rt_value, sizeof rt_value); \
    } while (0)
// NOLINTEND(bugprone-macro-parentheses)

static inline uint32_t rt_cell_at(rt_game *game, const rt_layer *layer, int32_t x, int32_t y,
                                  const char *attempt) {
    if ((uint32_t)x >= layer->width || (uint32_t)y >= layer->height)
        rt_fail_with(game, RT_ERROR_NO_SUCH_CELL, attempt);
    return (uint32_t)y * layer->width + (uint32_t)x;
}

/* ---- Filters ---- */

typedef struct rt_row_walk {
    const rt_run *next, *last;
    int32_t first, end;
    bool in_run; /* Still set after a `break`. */
} rt_row_walk;

static inline rt_row_walk rt_walk_rows(const rt_rows *rows) {
    return (rt_row_walk){.next = rows->runs, .last = rows->runs + rows->run_count};
}

static inline bool rt_walk_next_run(rt_row_walk *walk) {
    if (walk->in_run || walk->next == walk->last) return false;
    walk->first = (int32_t)walk->next->first;
    walk->end = walk->first + (int32_t)walk->next++->count;
    return walk->in_run = true;
}

/* A filter's members now, as runs of consecutive rows. */
#define RT_MEMBERS(game, name) rt_filter_rows(rt_world_of(game), (game)->name)

/* A loop over an `rt_rows`. It is a loop over each run within a loop over the runs, so that it can vectorise.
 */
// NOLINTBEGIN(bugprone-macro-parentheses): `entity` is declared here
#define RT_EACH_ROW(rows, entity)                                                                 \
    for (rt_row_walk rt_walk_##entity = rt_walk_rows(rows); rt_walk_next_run(&rt_walk_##entity);) \
        for (int32_t entity = rt_walk_##entity.first;                                             \
             entity < rt_walk_##entity.end || (rt_walk_##entity.in_run = false); entity++)
// NOLINTEND(bugprone-macro-parentheses)

/* A loop over a filter's members. After a structural change, its body must not read the same filter. */
#define RT_EACH(game, name, entity) RT_EACH_ROW(RT_MEMBERS(game, name), entity)

/* ---- Inputs and signals ---- */

/* The fields of an input or a signal. An `entity` among them is an `rt_handle`. */
#define RT_PAYLOAD(name) struct rt_payload_##name

/* An input's number, for the functions of the core. */
#define RT_INPUT(name) rt_input_id_##name

typedef struct rt_input_walk {
    rt_world *world;
    uint32_t type, index, count;
} rt_input_walk;

rt_input_walk rt_walk_inputs(rt_game *game, uint32_t type);

/* The next input's whole payload, or NULL at the end. A trimmed one is expanded into `whole`. */
const void *rt_walk_next_input(rt_input_walk *walk, uint32_t *slot, uint32_t *seq, uint8_t *whole);

/* A loop over this tick's inputs of one kind. `input` has `slot`, `seq` and `data`, which points to the
 * fields. */
// NOLINTBEGIN(bugprone-macro-parentheses): `input` is declared here
#define RT_EACH_INPUT(game, name, input)                                                       \
    for (struct rt_received_##name input = {.walk = rt_walk_inputs(game, rt_input_id_##name)}; \
         (input.data = rt_walk_next_input(&input.walk, &input.slot, &input.seq, input.rt_whole)) != NULL;)
// NOLINTEND(bugprone-macro-parentheses)

/* `RT_EMIT(game, Explosion, .x = 1, .y = 2)`. Fields that are left out are zero; for none, write 0. */
#define RT_EMIT(game, name, ...)                                                                 \
    rt_require(game,                                                                             \
               rt_signal_emit(rt_world_of(game), rt_signal_id_##name,                            \
                              &(struct rt_payload_##name){__VA_ARGS__}, rt_signal_bytes_##name), \
               "Cannot emit " #name)

/* A signal's number, which is the `type` of its events. */
#define RT_SIGNAL(name) rt_signal_id_##name

/* ---- Scene queries ---- */

/* A component's column with its type, for the scene queries and `rt_columns_apply`. It fails for other
 * memory. */
rt_number_column rt_game_column(rt_game *game, void *column);

/* An index for `retick/collision.h`, with its positions bound. Make it in a system's `create`. */
rt_collision *rt_game_collision(rt_game *game, void *x, void *y, uint32_t max_pairs);

void rt_game_collision_bind(rt_game *game, rt_collision *index, rt_body_field field, void *column);

/* Indexes a filter's members as they are now. Do so on each tick, before the first query. */
void rt_game_collision_build(rt_game *game, rt_collision *index, rt_filter *filter);

/* ---- For generated code and hosts ---- */

rt_filter *rt_game_filter(rt_game *game, const uint32_t *terms, uint32_t include_count,
                          uint32_t exclude_count);

/* Room for the game of a world, which `schema->bind` then fills. NULL when scratch is full. */
rt_game *rt_game_reserve(rt_world *world, const rt_schema *schema, double fps);

#endif
