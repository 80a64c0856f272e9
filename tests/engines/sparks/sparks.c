// game.ts in C. Reads a match from standard input, as tests/engines/native.ts writes it, and prints the
// state hash of every tick.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "check.h"
#include "retick/components.h"
#include "retick/entities.h"
#include "retick/filter.h"
#include "retick/fix16.h"
#include "retick/inputs.h"
#include "retick/math.h"
#include "retick/state.h"
#include "retick/timeline.h"

enum { BODY, GAUGE, PILOT };
enum { STEER, FIRE };
enum { ROLLBACK_TICKS = 8 };

#define FIELD(kind) \
    { .type = (kind), .length = 1 }

static const rt_field_desc BODY_FIELDS[] = {FIELD(RT_FLOAT32), FIELD(RT_FLOAT32), FIELD(RT_FLOAT64),
                                            FIELD(RT_FLOAT32), FIELD(RT_UINT16)};
static const rt_field_desc GAUGE_FIELDS[] = {FIELD(RT_FLOAT32), FIELD(RT_FLOAT64), FIELD(RT_FIX16)};
static const rt_field_desc AIM = FIELD(RT_FLOAT64);
static const rt_field_desc TURN = {.type = RT_FLOAT32, .length = 1, .bounded = 1, .min = -1, .max = 1};
static const rt_field_desc POWER = FIELD(RT_FLOAT32);
static const rt_record_desc RECORDS[] = {{BODY_FIELDS, 5, 0}, {GAUGE_FIELDS, 3, 0}, {&AIM, 1, 0}};
static const rt_record_desc INPUTS[] = {{&TURN, 1, RT_RECORD_HELD}, {&POWER, 1, 0}};

static double float_payload(const rt_input *input) {
    float value;
    memcpy(&value, input->payload, sizeof value);
    return value;
}

static void update_pilots(rt_world *world) {
    double *aim = rt_column(world, PILOT, 0);
    double *heading = rt_column(world, BODY, 2);
    float *speed = rt_column(world, BODY, 3);
    uint16_t *ticks_left = rt_column(world, BODY, 4);
    uint32_t count = rt_inputs_collect(world, STEER);
    for (const rt_input *input = rt_inputs_found(world); count > 0; count--, input++) {
        aim[input->slot] = rt_normalize_angle(aim[input->slot] + float_payload(input) * 0.1);
    }
    count = rt_inputs_collect(world, FIRE);
    for (const rt_input *input = rt_inputs_found(world); count > 0; count--, input++) {
        int32_t spark = rt_entity_create(world, 0);
        if (spark < 0) continue;
        REQUIRE(rt_component_add(world, spark, BODY) == RT_OK &&
                rt_component_add(world, spark, GAUGE) == RT_OK);
        heading[spark] = aim[input->slot] + rt_prng_float(rt_world_prng(world));
        speed[spark] = (float)float_payload(input);
        ticks_left[spark] = (uint16_t)(1 + rt_prng_up_to(rt_world_prng(world), 239));
    }
}

static void update_flight(rt_world *world, rt_filter *sparks) {
    float *x = rt_column(world, BODY, 0);
    float *y = rt_column(world, BODY, 1);
    double *heading = rt_column(world, BODY, 2);
    const float *speed = rt_column(world, BODY, 3);
    uint16_t *ticks_left = rt_column(world, BODY, 4);
    float *narrow = rt_column(world, GAUGE, 0);
    double *wide = rt_column(world, GAUGE, 1);
    rt_fix16 *fixed = rt_column(world, GAUGE, 2);
    uint32_t count = rt_filter_rows(world, sparks)->row_count;
    const int32_t *entities = rt_filter_entities(world, sparks);
    for (uint32_t i = 0; i < count; i++) {
        int32_t spark = entities[i];
        x[spark] = (float)(x[spark] + speed[spark] * rt_cos(heading[spark]));
        y[spark] = (float)(y[spark] + speed[spark] * rt_sin(heading[spark]));
        double distance = rt_hypot(x[spark], y[spark]);
        heading[spark] += rt_atan2(y[spark], x[spark]) * rt_pow(0.9, distance) + speed[spark] * 0.01;
        narrow[spark] = (float)(x[spark] / distance);
        wide[spark] = 1 / distance - rt_log(speed[spark]) * -3;
        fixed[spark] = rt_fix16_mul(rt_fix16_sin(rt_fix16_from_double(heading[spark])),
                                    rt_fix16_from_double(narrow[spark]));
        if (--ticks_left[spark] == 0) REQUIRE(rt_entity_remove(world, spark) == RT_OK);
    }
}

static void simulate_to(rt_world *world, rt_filter *sparks, uint32_t tick) {
    while (rt_world_tick(world) < tick) {
        REQUIRE(rt_tick_begin(world, false) == RT_OK);
        update_pilots(world);
        update_flight(world, sparks);
        rt_tick_end(world);
    }
}

static void read_bytes(void *out, size_t size) {
    REQUIRE(fread(out, 1, size, stdin) == size);
}

static uint32_t read_word(void) {
    uint32_t word;
    read_bytes(&word, sizeof word);
    return word;
}

static void read_inputs(rt_world *world, uint32_t tick) {
    for (uint32_t count = read_word(); count > 0; count--) {
        struct {
            uint32_t slot, type, seq, payload_bytes;
        } entry;
        uint8_t payload[RT_MAX_PAYLOAD_BYTES];
        read_bytes(&entry, sizeof entry);
        REQUIRE(entry.payload_bytes <= sizeof payload);
        read_bytes(payload, entry.payload_bytes);
        REQUIRE(rt_input_add(world, tick, entry.slot, entry.type, entry.seq, payload, entry.payload_bytes) ==
                RT_OK);
    }
}

// Runs each tick first without its inputs, as a client would predict it, and then again after a rollback.
static void play(rt_world *world, uint32_t last_tick) {
    rt_filter *sparks = rt_filter_create(world, (const uint32_t[]){BODY, GAUGE}, 2, 0);
    REQUIRE(sparks != NULL);
    rt_world_start(world);
    for (uint32_t tick = 1; tick <= last_tick; tick++) {
        simulate_to(world, sparks, tick + tick % ROLLBACK_TICKS);
        read_inputs(world, tick);
        REQUIRE(rt_roll_back(world, tick - 1) == RT_OK);
        simulate_to(world, sparks, tick);
        REQUIRE(rt_verify(world, tick) == RT_OK);
        printf("%016" PRIx64 "\n", rt_state_hash(world, tick));
    }
}

int main(void) {
    uint32_t max_entities = read_word();
    rt_world_desc desc = {
        .records = RECORDS,
        .component_count = 2,
        .player_resource_count = 1,
        .inputs = INPUTS,
        .input_count = 2,
        .shard_rows = &max_entities,
        .shard_count = 1,
        .window_ticks = 2 * ROLLBACK_TICKS,
        .input_capacity = 1024,
        .scratch_bytes = 1 << 20,
    };
    desc.max_players = read_word();
    read_bytes(&desc.schema_hash, sizeof desc.schema_hash);
    read_bytes(desc.seed, sizeof desc.seed);
    void *memory = calloc(1, (size_t)rt_world_bytes(&desc));
    REQUIRE(memory != NULL);
    rt_world *world = rt_world_create(&desc, memory);
    REQUIRE(world != NULL);
    play(world, read_word());
    free(memory);
    return EXIT_SUCCESS;
}
