#include "check.h"

#include <retick/inputs.h>
#include <stdlib.h>
#include <string.h>

// A list of two members, an optional array, and a number after them.
static const rt_field_desc FIELDS[] = {
    {.type = RT_UINT8, .length = 3, .counted = 1, .bounded = 1, .min = 1, .max = 9},
    {.type = RT_UINT16, .length = 3, .counted = 1},
    {.type = RT_UINT16, .length = 1, .bounded = 1, .min = 0, .max = 3},
    {.type = RT_UINT8, .length = 2, .counted = 1},
    {.type = RT_BOOL, .length = 1},
    {.type = RT_UINT8, .length = 1},
};
static const rt_record_desc INPUT = {FIELDS, 6, 0};

enum { WHOLE_BYTES = 15 };

static void a_trimmed_payload_is_sanitised_and_expanded(void) {
    uint8_t payload[] = {200, 5, 6, 1, 0, 7, 8, 2, 42};
    const uint8_t expected[WHOLE_BYTES] = {9, 1, 1, 5, 6, 0, 0, 0, 0, 1, 0, 7, 8, 1, 42};
    uint8_t whole[WHOLE_BYTES];
    CHECK(rt_input_sanitise(&INPUT, payload, sizeof payload));
    rt_input_expand(&INPUT, payload, sizeof payload, whole);
    CHECK(memcmp(whole, expected, WHOLE_BYTES) == 0);
}

// Each lies in a block of just its size, so that the sanitiser sees a read past either end.
static void only_a_size_that_the_counts_give_is_taken(void) {
    for (uint32_t bytes = 4; bytes <= WHOLE_BYTES + 4; bytes++) {
        for (uint32_t choice = 0; choice < 12; choice++) {
            const uint32_t count = choice / 2;
            const uint32_t tail = 4 + (2 * (choice % 2));
            uint8_t *payload = calloc(bytes, 1);
            payload[bytes - 2] = choice % 2;
            if (bytes >= tail) payload[bytes - tail] = (uint8_t)count;
            const bool fits = bytes == WHOLE_BYTES || (count <= 3 && bytes == tail + (3 * count));
            CHECK_EQ(rt_input_sanitise(&INPUT, payload, bytes), fits);
            uint8_t whole[WHOLE_BYTES];
            rt_input_expand(&INPUT, payload, bytes, whole);
            free(payload);
        }
    }
}

int main(void) {
    RUN(a_trimmed_payload_is_sanitised_and_expanded);
    RUN(only_a_size_that_the_counts_give_is_taken);
    return check_report();
}
