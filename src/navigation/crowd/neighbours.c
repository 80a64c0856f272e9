/* Finds the units that are near each other, by sorting them into squares. The squares wrap round a torus. */
#include "units.h"

#include <string.h>

/* Units heed each other from this many times the distance at which they touch. */
static const double REACH = 1.4;

typedef struct bins {
    uint32_t columns, mask;
    double density; /* Squares in a unit of length. */
    uint32_t *starts;
} bins;

static uint32_t square_of(const bins *b, double coordinate) {
    return (uint32_t)(int32_t)rt_nav_clamp(floor(coordinate * b->density), -0x1p30, 0x1p30);
}

static uint32_t bin_of(const bins *b, rt_vec at) {
    return (square_of(b, at.y) * b->columns + square_of(b, at.x)) & b->mask;
}

/* One that is on its way out of a wall meets nobody. */
static bool takes_part(const rt_unit *unit) {
    return !unit->is_in_wall || unit->speed == 0;
}

static uint32_t sort_into_bins(rt_crowd *crowd, const bins *b) {
    memset(b->starts, 0, (b->mask + 2) * sizeof *b->starts);
    for (const rt_unit *unit = crowd->units; unit < crowd->units + crowd->unit_count; unit++)
        b->starts[bin_of(b, unit->at)] += takes_part(unit);
    for (uint32_t bin = 0; bin <= b->mask; bin++) b->starts[bin + 1] += b->starts[bin];
    for (uint32_t i = crowd->unit_count; i-- > 0;) {
        const rt_unit *unit = &crowd->units[i];
        const uint32_t bin = bin_of(b, unit->at);
        if (takes_part(unit))
            crowd->binned[--b->starts[bin]] = (rt_binned_unit){unit->at, REACH * unit->radius, i, bin};
    }
    return b->starts[b->mask + 1];
}

/* Pairs a unit with those in a stretch of the sorted ones, until the list reaches `limit`. */
static inline void pair_with(rt_crowd *crowd, const rt_binned_unit *one, uint32_t first, uint32_t end,
                             uint32_t limit) {
    uint32_t count = crowd->pair_count;
    for (uint32_t i = first; i < end && count < limit; i++) {
        const rt_binned_unit *other = &crowd->binned[i];
        const rt_vec apart = rt_vec_between(one->at, other->at);
        const double reach = one->reach + other->reach;
        crowd->pairs[count] = (rt_unit_pair){one->unit, other->unit};
        count += rt_vec_dot(apart, apart) < reach * reach;
    }
    crowd->pair_count = count;
}

void rt_crowd_find_pairs(rt_crowd *crowd) {
    double widest = 0;
    for (const rt_unit *unit = crowd->units; unit < crowd->units + crowd->unit_count; unit++)
        if (unit->radius > widest) widest = unit->radius;
    const uint32_t slots = rt_slots_for(crowd->unit_count);
    const bins b = {1u << __builtin_ctz(slots) / 2, slots - 1, 1 / (2 * REACH * widest), crowd->slots};
    const uint32_t count = sort_into_bins(crowd, &b);

    /* Each unit looks only ahead, so each pair is found once. What one leaves of its share goes to the next.
     */
    const uint32_t ahead[] = {1, b.columns - 1, b.columns, b.columns + 1};
    crowd->pair_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const rt_binned_unit *one = &crowd->binned[i];
        const uint32_t limit = (i + 1) * RT_PAIRS_PER_UNIT;
        pair_with(crowd, one, i + 1, b.starts[one->bin + 1], limit);
        for (int k = 0; k < 4; k++) {
            const uint32_t bin = (one->bin + ahead[k]) & b.mask;
            pair_with(crowd, one, b.starts[bin], b.starts[bin + 1], limit);
        }
    }
}
