// Separates pairs one after another. Each push reads the game's columns, and so sees the pushes before it.
#include <float.h>

#include "collision_index.h"
#include "numbers.h"

static double inverse_mass(const rt_number_column *columns, uint32_t row) {
    const double value = rt_number_read(&columns[RT_BODY_INVERSE_MASS], row);
    return value > 0 && value <= FLT_MAX ? value : 0;
}

static double sum_of(const rt_number_column *column, uint32_t a, uint32_t b) {
    return rt_number_read(column, a) + rt_number_read(column, b);
}

static void push_pair(const rt_number_column *columns, uint32_t a, uint32_t b, double strength) {
    const rt_number_column *x = &columns[RT_BODY_X];
    const rt_number_column *y = &columns[RT_BODY_Y];
    const rt_vec at_a = {rt_number_read(x, a), rt_number_read(y, a)};
    const rt_vec at_b = {rt_number_read(x, b), rt_number_read(y, b)};
    const rt_vec offset = {at_b.x - at_a.x, at_b.y - at_a.y};
    const rt_shape sum = {sum_of(&columns[RT_BODY_HALF_WIDTH], a, b),
                          sum_of(&columns[RT_BODY_HALF_HEIGHT], a, b),
                          sum_of(&columns[RT_BODY_RADIUS], a, b)};
    const rt_contact contact = rt_shape_contact(sum, offset);
    const double share_a = inverse_mass(columns, a);
    const double share_b = inverse_mass(columns, b);
    if (!(contact.gap < 0 && share_a + share_b > 0 && isfinite(offset.x + offset.y + contact.gap))) return;
    const double distance = -contact.gap * strength / (share_a + share_b);
    const rt_vec push = {contact.normal.x * distance, contact.normal.y * distance};
    rt_number_write(x, a, at_a.x - push.x * share_a);
    rt_number_write(y, a, at_a.y - push.y * share_a);
    rt_number_write(x, b, at_b.x + push.x * share_b);
    rt_number_write(y, b, at_b.y + push.y * share_b);
}

void rt_collision_push_apart(rt_collision *index, uint32_t iterations, double strength) {
    const rt_collision_results *results = &index->results;
    for (; iterations > 0 && strength > 0 && strength <= 1; iterations--) {
        for (uint32_t pair = 0; pair < results->pair_count; pair++) {
            push_pair(index->columns, (uint32_t)results->pair_a[pair], (uint32_t)results->pair_b[pair],
                      strength);
        }
    }
}
