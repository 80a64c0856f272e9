#include "sleep.h"

#include "contacts.h"
#include "pairs.h"
#include "placement.h"

#include <string.h>

/* A body sleeps after half a second below 5 cm a second. */
static const float STILL_SPEED = 0.05F;
enum { TIME_UNITS_PER_SECOND = 10000, SLEEP_TIME = TIME_UNITS_PER_SECOND / 2 };

static bool sleeps(const rt_physics *physics, uint32_t row) {
    return rt_status_of(physics, row) >= RT_RESTING && physics->refs.at_rest.bytes[0][row] == RT_DYNAMIC_BODY;
}

void rt_sleep_stir(rt_physics *physics, uint32_t row) {
    if (rt_status_of(physics, row) == RT_RESTING) EDIT(physics->refs, status)[row] = RT_STIRRED;
    if (physics->refs.still_time[row] != 0) EDIT(physics->refs, still_time)[row] = 0;
}

void rt_sleep_mark(rt_physics *physics, uint32_t row) {
    if (!sleeps(physics, row)) return;
    rt_bit_set(physics->islands_to_wake, physics->refs.island[row] % physics->world->row_count);
    physics->waking = true;
}

static void wake(rt_physics *physics, uint32_t row) {
    EDIT(physics->refs, status)[row] = RT_AWAKE;
    rt_placement_loosen(&physics->placement, row);
}

/* Gives whether they differ from the last step's. */
static bool note_settings(rt_physics *physics) {
    const tuning *now = &physics->tuning;
    const float settings[] = {now->gravity.x, now->gravity.y, now->meter, now->sleep};
    bool changed = false;
    for (uint32_t i = 0; i < sizeof settings / sizeof *settings; i++)
        changed |= settings[i] != physics->ledger.settings[i];
    if (changed) memcpy(EDIT(physics->ledger, settings), settings, sizeof settings);
    return changed;
}

void rt_sleep_find_disturbed(rt_physics *physics) {
    physics->waking = physics->searching = false;
    memset(physics->islands_to_wake, 0, rt_bitset_bytes(physics->world));
    if (note_settings(physics)) {
        memset(physics->islands_to_wake, UINT8_MAX, rt_bitset_bytes(physics->world));
        physics->waking = true;
    }
    uint32_t resting = physics->placement.settled_count;
    for (loose_walk walk = {0}; rt_next_loose(physics, &walk);) {
        const body_status status = rt_status_of(physics, walk.row);
        if (status < RT_RESTING) continue;
        resting++;
        if (status == RT_RESTING && !rt_body_disturbed(physics, walk.row)) continue;
        physics->searching |= !sleeps(physics, walk.row);
        rt_sleep_mark(physics, walk.row);
        wake(physics, walk.row);
    }
    physics->searching |= resting != *physics->ledger.resting;
}

void rt_sleep_mark_touched(rt_physics *physics) {
    if (*physics->ledger.resting == 0) return;
    for (uint32_t index = 0; index < physics->pair_count; index++) {
        const proxy_pair pair = rt_pair_at(physics, index);
        const proxy *sleeper = pair.a->awake ? pair.b : pair.a;
        if (sleeper->awake || sleeper->type != RT_DYNAMIC_BODY || (pair.a->sensor | pair.b->sensor)) continue;
        manifold touch;
        rt_pair_manifold(&touch, pair, physics->tuning.slop);
        if (touch.count > 0) rt_sleep_mark(physics, sleeper->row);
    }
}

/* What leant on a body that has moved or gone. */
static void mark_unsupported(rt_physics *physics) {
    const contacts_columns *table = &physics->resting_contacts;
    for (uint32_t row = 0; row < *table->record.length; row++) {
        if (table->flags[row] & RT_SENSING) continue;
        if (rt_status_of(physics, table->a[row]) != RT_RESTING) rt_sleep_mark(physics, table->b[row]);
        if (rt_status_of(physics, table->b[row]) != RT_RESTING) rt_sleep_mark(physics, table->a[row]);
    }
}

rt_error rt_sleep_wake_marked(rt_physics *physics) {
    if (!physics->waking && !physics->searching) return RT_OK;
    if (physics->searching) mark_unsupported(physics);
    const uint32_t row_count = physics->world->row_count;
    const uint32_t end_row = physics->waking ? rt_min(physics->placement.word_end * 32, row_count) : 0;
    for (uint32_t row = 0; row < end_row; row++) {
        const uint32_t island = physics->refs.island[row];
        if (rt_bit(physics->islands_to_wake, island < row_count ? island : island % row_count) &&
            sleeps(physics, row))
            wake(physics, row);
    }
    memset(physics->islands_to_wake, 0, rt_bitset_bytes(physics->world));
    physics->waking = physics->searching = false;
    return rt_contacts_move(physics, false);
}

static float fastest_point(rt_f32x4 motion, float reach) {
    return length_of((vec2){motion[0], motion[1]}) + fabsf(motion[2]) * reach;
}

void rt_sleep_count_time(rt_physics *physics, const body *of, rt_f32x4 velocity, rt_f32x4 move) {
    const tuning *tuned = &physics->tuning;
    const float limit = STILL_SPEED * tuned->meter;
    /* A body that is being pushed out of another moves with no velocity. */
    const bool still = tuned->sleep && physics->body.can_sleep[of->row] && !of->carried &&
                       fastest_point(velocity, of->model->reach) < limit &&
                       fastest_point(move, of->model->reach) < 2 * limit * tuned->seconds;
    const uint32_t before = physics->refs.still_time[of->row];
    const uint32_t time =
        still ? rt_min(before + 1 + (uint32_t)(int32_t)(tuned->seconds * TIME_UNITS_PER_SECOND), SLEEP_TIME)
              : 0;
    if (time != before) EDIT(physics->refs, still_time)[of->row] = (uint16_t)time;
}

static bool is_drowsy(const rt_physics *physics, const body *of) {
    return of->awake && of->type == RT_DYNAMIC_BODY && physics->refs.still_time[of->row] >= SLEEP_TIME;
}

/* Slot 0 is the island of all that must stay awake. Any other is named by its lowest slot. */
bool rt_sleep_begin_islands(rt_physics *physics) {
    const placement *placed = &physics->placement;
    bool any = false;
    physics->island_of_slot[0] = 0;
    for (uint32_t slot = 1; slot < placed->slot_end; slot++) {
        const bool drowsy = is_drowsy(physics, &placed->bodies[slot]);
        physics->island_of_slot[slot] = drowsy ? slot : 0;
        any |= drowsy;
    }
    return any;
}

static uint32_t find_island(uint32_t *islands, uint32_t slot) {
    for (; islands[slot] != slot; slot = islands[slot]) islands[slot] = islands[islands[slot]];
    return slot;
}

void rt_sleep_join(rt_physics *physics, uint32_t slot_a, uint32_t slot_b) {
    const uint32_t a = find_island(physics->island_of_slot, slot_a);
    const uint32_t b = find_island(physics->island_of_slot, slot_b);
    physics->island_of_slot[rt_max(a, b)] = rt_min(a, b);
}

static bool moves(const body_columns *columns, uint32_t row) {
    return columns->velocity_x[row] != 0 || columns->velocity_y[row] != 0 ||
           columns->angular_velocity[row] != 0;
}

static void lay_to_rest(rt_physics *physics, uint32_t row, uint32_t island) {
    if (moves(&physics->body, row)) {
        EDIT(physics->body, velocity_x)[row] = 0;
        EDIT(physics->body, velocity_y)[row] = 0;
        EDIT(physics->body, angular_velocity)[row] = 0;
    }
    rt_record_edit(&physics->refs.record, offsetof(refs_columns, force_x) / sizeof(void *));
    rt_watched_copy(&physics->refs.at_rest, &physics->live, row);
    physics->refs.status[row] = RT_RESTING;
    physics->refs.still_time[row] = 0;
    physics->refs.island[row] = island;
}

rt_error rt_sleep_rest(rt_physics *physics, bool joined) {
    const placement *placed = &physics->placement;
    for (uint32_t index = 0; joined && index < physics->contact_count; index++) {
        const contact *each = &physics->contacts[index];
        if (each->moves_a && each->moves_b && !(each->flags & RT_SENSING))
            rt_sleep_join(physics, each->slot_a, each->slot_b);
    }
    uint32_t resting = placed->settled_count;
    bool any_new = false;
    for (uint32_t slot = 1; slot < placed->slot_end; slot++) {
        const body *each = &placed->bodies[slot];
        const uint32_t island = joined ? find_island(physics->island_of_slot, slot) : 0;
        const bool rests = each->type == RT_DYNAMIC_BODY
                               ? island != 0
                               : each->type == RT_STATIC_BODY || !moves(&physics->body, each->row);
        resting += !each->awake || rests;
        if (!each->awake) continue;
        if (rests) {
            lay_to_rest(physics, each->row, island != 0 ? placed->bodies[island].row : 0);
        } else if (physics->refs.status[each->row] != RT_AWAKE) {
            EDIT(physics->refs, status)[each->row] = RT_AWAKE;
        }
        any_new |= rests;
    }
    if (resting != *physics->ledger.resting) *EDIT(physics->ledger, resting) = resting;
    return any_new ? rt_contacts_move(physics, true) : RT_OK;
}
