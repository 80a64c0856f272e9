// The float32 sine and cosine trust an estimate. This walks the floats to see that it never changes a result.
// Usage: math_estimate_test [stride]. A stride of 1 tries every float, in a few minutes.
#include <stdlib.h>
#include <string.h>

#include "check.h"
#include "retick/math.h"

enum { BATCH = 4096 };

static uint32_t stride = 1021;

static void check_batch(const float *angles, void (*batch)(float *, const float *, size_t),
                        double (*scalar)(double)) {
    float actual[BATCH];
    float expected[BATCH];
    batch(actual, angles, BATCH);
    for (size_t i = 0; i < BATCH; i++) expected[i] = (float)scalar(angles[i]);
    CHECK_BYTES(actual, expected, sizeof actual);
}

static void check_floats(uint64_t first_bits, uint64_t last_bits, uint32_t step) {
    for (uint64_t next = first_bits; next <= last_bits;) {
        float angles[BATCH];
        for (size_t i = 0; i < BATCH; i++, next += step) {
            uint32_t bits = (uint32_t)next;
            memcpy(&angles[i], &bits, sizeof bits);
        }
        check_batch(angles, rt_sin_f32, rt_sin);
        check_batch(angles, rt_cos_f32, rt_cos);
    }
}

static void floats_of_every_size(void) {
    check_floats(0, UINT32_MAX, stride);
}

// So few estimates are in doubt that only a dense walk meets any that would round the wrong way.
static void every_float_from_one_to_two(void) {
    check_floats(0x3f800000, 0x3fffffff, 1);
}

int main(int argc, char **argv) {
    if (argc > 1) stride = (uint32_t)strtoul(argv[1], NULL, 10);
    REQUIRE(stride > 0);
    RUN(floats_of_every_size);
    RUN(every_float_from_one_to_two);
    return check_report();
}
