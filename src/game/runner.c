#include <retick/physics2d.h>
#include <retick/runner.h>

/* In WebAssembly the runner is TypeScript's, and a failure is a trap. */
#ifndef __wasm__

#include <math.h>
#include <setjmp.h>
#include <string.h>

static uint32_t or_default(uint32_t value, uint32_t fallback) {
    return value != 0 ? value : fallback;
}

static uint32_t default_scratch_bytes(const rt_world_desc *desc) {
    uint64_t bytes = RT_DEFAULT_SCRATCH_BYTES;
    for (uint32_t shard = 0; shard < desc->shard_count; shard++)
        bytes += (uint64_t)desc->shard_rows[shard] * RT_DEFAULT_SCRATCH_BYTES_PER_ROW;
    return bytes < RT_DEFAULT_MAX_SCRATCH_BYTES ? (uint32_t)bytes : RT_DEFAULT_MAX_SCRATCH_BYTES;
}

static void describe(rt_runner *runner, const rt_runner_options *given) {
    *runner = (rt_runner){.options = *given, .desc = given->schema->desc};
    rt_runner_options *options = &runner->options;
    rt_world_desc *desc = &runner->desc;
    options->max_entities = or_default(given->max_entities, RT_DEFAULT_MAX_ENTITIES);
    if (options->fps == 0) options->fps = RT_DEFAULT_FPS;
    memcpy(desc->seed, given->seed, sizeof desc->seed);
    desc->shard_rows = given->shard_rows != NULL ? given->shard_rows : &options->max_entities;
    desc->shard_count = given->shard_rows != NULL ? given->shard_count : 1;
    desc->max_players = or_default(given->max_players, RT_DEFAULT_MAX_PLAYERS);
    desc->window_ticks = or_default(given->window_ticks, RT_DEFAULT_WINDOW_TICKS);
    desc->input_capacity = or_default(given->input_capacity,
                                      RT_DEFAULT_INPUTS + RT_DEFAULT_INPUTS_PER_PLAYER * desc->max_players);
    desc->signal_bytes_per_tick = or_default(given->signal_bytes_per_tick, RT_DEFAULT_SIGNAL_BYTES_PER_TICK);
    desc->state_bytes = or_default(given->state_bytes, RT_DEFAULT_STATE_BYTES);
    desc->scratch_bytes = or_default(given->scratch_bytes, default_scratch_bytes(desc));
    if (given->schema->has_physics2d)
        desc->scratch_bytes = (uint32_t)fmin(desc->scratch_bytes + rt_physics_bytes(desc), INT32_MAX);
}

size_t rt_runner_bytes(const rt_runner_options *options) {
    rt_runner runner;
    describe(&runner, options);
    const double bytes = rt_world_bytes(&runner.desc);
    return bytes > INT32_MAX ? 0 : (size_t)bytes;
}

/* Runs `work`, and catches an `rt_fail` within it. */
static rt_error attempt(rt_runner *runner, void (*work)(rt_runner *runner)) {
    rt_game_base *const base = (rt_game_base *)runner->game;
    jmp_buf escape;
    base->error = RT_OK;
    base->escape = &escape;
    if (setjmp(escape) == 0) {
        work(runner);
        runner->failed_system = NULL;
    }
    base->escape = NULL;
    runner->failure = base->error == RT_OK ? NULL : base->failure;
    return base->error;
}

static void *create(rt_runner *runner, const rt_system *system) {
    runner->failed_system = system->name;
    if (system->schema()->desc.schema_hash != runner->desc.schema_hash)
        rt_fail(runner->game, "The system was compiled for another schema");
    if (system->phase >= RT_HARVEST)
        rt_fail(runner->game, "A system's phase must be RT_SIMULATE_A or RT_SIMULATE_B");
    return system->create != NULL ? system->create(runner->game) : NULL;
}

static size_t count_systems(const rt_system *const *systems) {
    size_t count = 0;
    while (systems != NULL && systems[count] != NULL) count++;
    return count;
}

static void set_up(rt_runner *runner) {
    const rt_runner_options *options = &runner->options;
    const size_t count = count_systems(options->systems);
    options->schema->bind(runner->game);
    runner->selves = rt_game_scratch(runner->game, count * sizeof(void *));
    for (size_t i = 0; i < count; i++) runner->selves[i] = create(runner, options->systems[i]);
    if (options->setup != NULL) options->setup->update(runner->game, create(runner, options->setup));
}

rt_error rt_runner_start(rt_runner *runner, const rt_runner_options *options, void *memory) {
    describe(runner, options);
    runner->world = memory == NULL ? NULL : rt_world_create(&runner->desc, memory);
    if (runner->world == NULL) return RT_ERROR_BAD_DESCRIPTION;
    runner->game = rt_game_reserve(runner->world, options->schema, runner->options.fps);
    if (runner->game == NULL) return RT_ERROR_SCRATCH_FULL;
    ((rt_game_base *)runner->game)->data = options->data;
    if (options->schema->has_physics2d) rt_physics_create(runner->world, runner->options.fps);
    const rt_error error = attempt(runner, set_up);
    if (error == RT_OK) rt_world_start(runner->world);
    return error;
}

static void step_physics(rt_runner *runner, rt_physics *physics) {
    runner->failed_system = "Physics";
    const rt_error error = rt_physics_step(physics);
    const char *problem = rt_physics_last_problem(physics)->text;
    rt_require(runner->game, error, problem != NULL ? problem : "Cannot step");
}

static void run_systems(rt_runner *runner) {
    rt_physics *physics = rt_physics_of(runner->world);
    const rt_system *const *systems = runner->options.systems;
    const size_t count = count_systems(systems);
    for (rt_phase phase = 0; phase < RT_HARVEST; phase++) {
        if (physics != NULL && phase == RT_SIMULATE_B) step_physics(runner, physics);
        for (size_t i = 0; i < count; i++) {
            if (systems[i]->phase != phase) continue;
            runner->failed_system = systems[i]->name;
            systems[i]->update(runner->game, runner->selves[i]);
            if (physics != NULL) rt_physics_refresh(physics);
        }
    }
}

rt_error rt_runner_tick(rt_runner *runner) {
    runner->failed_system = runner->failure = NULL;
    rt_error error = rt_tick_begin(runner->world, false);
    if (error != RT_OK) return error;
    error = attempt(runner, run_systems);
    if (error == RT_OK)
        rt_tick_end(runner->world);
    else
        rt_tick_abort(runner->world);
    return error;
}

#endif
