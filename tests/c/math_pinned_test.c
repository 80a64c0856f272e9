// Hashes each function's results and compares them with tests/math/pinned-hashes.json. The WebAssembly build
// is held to the same file by tests/math/result-hashes.ts, which draws the same arguments.
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "check.h"
#include "retick/fix16.h"
#include "retick/math.h"

enum { SAMPLES = 30000, PINNED_BYTES = 4096 };

static char pinned[PINNED_BYTES];
static uint32_t random_state;
static uint32_t hash;

static uint32_t random_word(void) {
    random_state ^= random_state << 13;
    random_state ^= random_state >> 17;
    random_state ^= random_state << 5;
    return random_state;
}

// By turns: any bits at all, a magnitude from 2^-8 to 2^24, and one from 1/8 to 2.
static double random_double(int sample) {
    uint32_t high = random_word();
    if (sample % 3 == 1) high = (high & 0x81ffffff) + (1015U << 20);
    if (sample % 3 == 2) high = (high & 0x803fffff) + (1020U << 20);
    uint64_t bits = (uint64_t)high << 32 | random_word();
    double x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

static rt_fix16 random_fix16(void) {
    uint32_t word = random_word();
    return (rt_fix16)word >> (word & 31);
}

static void absorb_word(uint32_t word) {
    hash = (hash ^ word) * 0x9e3779b1U;
    hash ^= hash >> 15;
}

static void absorb(double x) {
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    absorb_word((uint32_t)(bits >> 32));
    absorb_word((uint32_t)bits);
}

static void check_hash(const char *name) {
    char entry[64];
    REQUIRE(snprintf(entry, sizeof entry, "\"%s\": \"%08" PRIx32 "\"", name, hash) > 0);
    if (!CHECK(strstr(pinned, entry) != NULL)) printf("not pinned: %s\n", entry);
}

// A function under its JavaScript name. One of the pointers is set.
typedef struct {
    const char *name;
    double (*float1)(double);
    double (*float2)(double, double);
    double (*float3)(double, double, double);
    rt_fix16 (*fixed1)(rt_fix16);
    rt_fix16 (*fixed2)(rt_fix16, rt_fix16);
    rt_fix16 (*fixed3)(rt_fix16, rt_fix16, rt_fix16);
} subject;

static double from_double(double x) {
    return rt_fix16_from_double(x);
}

static double through_fixed_point(double x) {
    return rt_fix16_to_double(rt_fix16_from_double(x));
}

static const subject SUBJECTS[] = {
    {"MathOps.sin", .float1 = rt_sin},
    {"MathOps.cos", .float1 = rt_cos},
    {"MathOps.tan", .float1 = rt_tan},
    {"MathOps.asin", .float1 = rt_asin},
    {"MathOps.acos", .float1 = rt_acos},
    {"MathOps.atan", .float1 = rt_atan},
    {"MathOps.exp", .float1 = rt_exp},
    {"MathOps.log", .float1 = rt_log},
    {"MathOps.log2", .float1 = rt_log2},
    {"MathOps.sqrt", .float1 = rt_sqrt},
    {"MathOps.normalizeAngle", .float1 = rt_normalize_angle},
    {"MathOps.atan2", .float2 = rt_atan2},
    {"MathOps.pow", .float2 = rt_pow},
    {"MathOps.hypot", .float2 = rt_hypot},
    {"MathOps.repeat", .float2 = rt_repeat},
    {"MathOps.hypot3", .float3 = rt_hypot3},
    {"MathOps.lerpAngle", .float3 = rt_lerp_angle},
    {"MathOps.smoothRotate", .float3 = rt_smooth_rotate},
    {"Fix16.fromFloat", .float1 = from_double},
    {"Fix16.toFloat", .float1 = through_fixed_point},
    {"Fix16.toInt", .fixed1 = rt_fix16_to_int},
    {"Fix16.abs", .fixed1 = rt_fix16_abs},
    {"Fix16.floor", .fixed1 = rt_fix16_floor},
    {"Fix16.ceil", .fixed1 = rt_fix16_ceil},
    {"Fix16.sqrt", .fixed1 = rt_fix16_sqrt},
    {"Fix16.sin", .fixed1 = rt_fix16_sin},
    {"Fix16.cos", .fixed1 = rt_fix16_cos},
    {"Fix16.tan", .fixed1 = rt_fix16_tan},
    {"Fix16.asin", .fixed1 = rt_fix16_asin},
    {"Fix16.acos", .fixed1 = rt_fix16_acos},
    {"Fix16.atan", .fixed1 = rt_fix16_atan},
    {"Fix16.exp", .fixed1 = rt_fix16_exp},
    {"Fix16.log", .fixed1 = rt_fix16_log},
    {"Fix16.log2", .fixed1 = rt_fix16_log2},
    {"Fix16.fromInt", .fixed1 = rt_fix16_from_int},
    {"Fix16.add", .fixed2 = rt_fix16_add},
    {"Fix16.sub", .fixed2 = rt_fix16_sub},
    {"Fix16.mul", .fixed2 = rt_fix16_mul},
    {"Fix16.div", .fixed2 = rt_fix16_div},
    {"Fix16.mod", .fixed2 = rt_fix16_mod},
    {"Fix16.atan2", .fixed2 = rt_fix16_atan2},
    {"Fix16.lerp", .fixed3 = rt_fix16_lerp},
};

static double call_at_random(const subject *function, int sample) {
    double a[3];
    rt_fix16 q[3];
    for (size_t i = 0; i < 3; i++) a[i] = random_double(sample);
    for (size_t i = 0; i < 3; i++) q[i] = random_fix16();
    if (function->float1) return function->float1(a[0]);
    if (function->float2) return function->float2(a[0], a[1]);
    if (function->float3) return function->float3(a[0], a[1], a[2]);
    if (function->fixed1) return function->fixed1(q[0]);
    return function->fixed2 ? function->fixed2(q[0], q[1]) : function->fixed3(q[0], q[1], q[2]);
}

static void results_are_the_pinned_ones(void) {
    FILE *file = fopen("tests/math/pinned-hashes.json", "rb");
    REQUIRE(file != NULL);
    REQUIRE(fread(pinned, 1, sizeof pinned, file) < sizeof pinned);
    REQUIRE(fclose(file) == 0);
    for (size_t i = 0; i < sizeof SUBJECTS / sizeof *SUBJECTS; i++) {
        random_state = 1;
        hash = 0;
        for (int sample = 0; sample < SAMPLES; sample++) absorb(call_at_random(&SUBJECTS[i], sample));
        check_hash(SUBJECTS[i].name);
    }
}

int main(void) {
    RUN(results_are_the_pinned_ones);
    return check_report();
}
