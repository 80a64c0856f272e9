/* Solves four contacts at once. Lanes do not mix, so a contact's result does not depend on its batch. */
#include "solver.h"

#include <string.h>

/* As springs, contacts are this stiff and this damped. Those with a fixed side are twice as stiff. */
static const float CONTACT_HERTZ = 30;
static const float CONTACT_DAMPING = 10;
/* Metres a second. */
static const float FASTEST_PUSH = 3;
static const float SLOWEST_BOUNCE = 1;

typedef struct four {
    rt_f32x4 x, y, z, w;
} four;

static inline four transposed(rt_f32x4 a, rt_f32x4 b, rt_f32x4 c, rt_f32x4 d) {
    const rt_f32x4 ab_low = __builtin_shufflevector(a, b, 0, 4, 1, 5);
    const rt_f32x4 cd_low = __builtin_shufflevector(c, d, 0, 4, 1, 5);
    const rt_f32x4 ab_high = __builtin_shufflevector(a, b, 2, 6, 3, 7);
    const rt_f32x4 cd_high = __builtin_shufflevector(c, d, 2, 6, 3, 7);
    return (four){__builtin_shufflevector(ab_low, cd_low, 0, 1, 4, 5),
                  __builtin_shufflevector(ab_low, cd_low, 2, 3, 6, 7),
                  __builtin_shufflevector(ab_high, cd_high, 0, 1, 4, 5),
                  __builtin_shufflevector(ab_high, cd_high, 2, 3, 6, 7)};
}

/* `member` counts the vectors of a `motion_state`. */
static inline four gather(rt_f32x4 *const states[4], uint32_t member) {
    return transposed(states[0][member], states[1][member], states[2][member], states[3][member]);
}

static inline void scatter(rt_f32x4 *const states[4], uint32_t member, four values) {
    const four rows = transposed(values.x, values.y, values.z, rt_splat(0));
    states[0][member] = rows.x;
    states[1][member] = rows.y;
    states[2][member] = rows.z;
    states[3][member] = rows.w;
}

static inline four contact_lanes(contact *const contacts[4], size_t offset) {
    rt_f32x4 rows[4];
    for (uint32_t lane = 0; lane < 4; lane++)
        memcpy(&rows[lane], (const uint8_t *)contacts[lane] + offset, sizeof *rows);
    return transposed(rows[0], rows[1], rows[2], rows[3]);
}

/* A contact's colour depends only on the earlier ones of its own bodies, so on nothing outside its island. */
static uint32_t choose_colour(uint32_t *colours, const contact *of) {
    if (of->moves_a && of->moves_b) {
        const uint32_t colour =
            rt_lowest_bit(~(colours[of->slot_a] | colours[of->slot_b]) | 1U << RT_SPILL_COLOUR);
        colours[of->slot_a] |= 1U << colour;
        colours[of->slot_b] |= 1U << colour;
        return colour;
    }
    uint32_t *used = &colours[of->moves_a ? of->slot_a : of->slot_b];
    const uint32_t unused = ~*used >> RT_FIRST_FIXED_COLOUR;
    if (unused == 0) return RT_FIXED_SPILL_COLOUR;
    *used |= (unused & -unused) << RT_FIRST_FIXED_COLOUR;
    return RT_FIRST_FIXED_COLOUR + rt_lowest_bit(unused);
}

/* A contact that found no colour has a batch to itself. */
static uint32_t lanes_taken(uint32_t colour) {
    return colour == RT_SPILL_COLOUR || colour == RT_FIXED_SPILL_COLOUR ? 4 : 1;
}

static void fill_batches(rt_physics *physics) {
    solver *work = physics->solver;
    contact *const end = physics->contacts + physics->contact_count;
    uint32_t next_lane[RT_COLOUR_COUNT] = {0};
    memset(work->colours_of_slot, 0, physics->placement.slot_end * sizeof(uint32_t));
    for (contact *each = physics->contacts; each < end; each++) {
        each->colour = RT_COLOUR_COUNT;
        if (each->flags & (RT_SENSING | RT_PASSING)) continue;
        each->colour = (uint8_t)choose_colour(work->colours_of_slot, each);
        next_lane[each->colour] += lanes_taken(each->colour);
    }
    uint32_t batch = 0;
    for (uint32_t colour = 0; colour < RT_COLOUR_COUNT; colour++) {
        if (colour == RT_FIRST_FIXED_COLOUR) work->first_fixed_batch = batch;
        const uint32_t batch_end = batch + (next_lane[colour] + 3) / 4;
        next_lane[colour] = 4 * batch;
        for (; batch < batch_end; batch++) {
            for (uint32_t lane = 0; lane < 4; lane++) work->batches[batch].contacts[lane] = &work->no_contact;
        }
    }
    work->batch_count = batch;
    for (contact *each = physics->contacts; each < end; each++) {
        if (each->colour == RT_COLOUR_COUNT) continue;
        const uint32_t lane = next_lane[each->colour];
        work->batches[lane / 4].contacts[lane % 4] = each;
        next_lane[each->colour] += lanes_taken(each->colour);
    }
}

/* The speed that a unit impulse at one pair of levers gives at another. */
static inline rt_f32x4 response(const contact_batch *batch, rt_f32x4 first_a, rt_f32x4 first_b,
                                rt_f32x4 second_a, rt_f32x4 second_b) {
    return batch->mass_a + batch->mass_b + batch->inertia_a * first_a * second_a +
           batch->inertia_b * first_b * second_b;
}

static inline rt_f32x4 mass_along(const contact_batch *batch, rt_f32x4 lever_a, rt_f32x4 lever_b) {
    const rt_f32x4 inverse = response(batch, lever_a, lever_b, lever_a, lever_b);
    return rt_lanes_choose(inverse > 0, 1 / inverse, rt_splat(0));
}

static inline rt_f32x4 along_normal(const contact_batch *batch, const four *a, const four *b) {
    return (b->x - a->x) * batch->normal_x + (b->y - a->y) * batch->normal_y;
}

static inline rt_f32x4 from_turning(const contact_point *point, const four *a, const four *b) {
    return b->z * point->lever_b - a->z * point->lever_a;
}

static inline void spin(const contact_batch *batch, four *a, four *b, rt_f32x4 lever_a, rt_f32x4 lever_b,
                        rt_f32x4 impulse) {
    a->z -= batch->inertia_a * lever_a * impulse;
    b->z += batch->inertia_b * lever_b * impulse;
}

static inline void shove_and_store(const contact_batch *batch, uint32_t member, four a, four b,
                                   rt_f32x4 normal, rt_f32x4 tangent) {
    const rt_f32x4 x = normal * batch->normal_x - tangent * batch->normal_y;
    const rt_f32x4 y = normal * batch->normal_y + tangent * batch->normal_x;
    scatter(batch->out_a, member, (four){a.x - batch->mass_a * x, a.y - batch->mass_a * y, a.z, a.w});
    scatter(batch->out_b, member, (four){b.x + batch->mass_b * x, b.y + batch->mass_b * y, b.z, b.w});
}

static inline void prepare_batch(const solver *work, contact_batch *batch, rt_f32x4 *sink) {
    for (uint32_t lane = 0; lane < 4; lane++) {
        const contact *each = batch->contacts[lane];
        batch->in_a[lane] = &work->states[each->slot_a].velocity;
        batch->in_b[lane] = &work->states[each->slot_b].velocity;
        batch->out_a[lane] = each->moves_a ? batch->in_a[lane] : sink;
        batch->out_b[lane] = each->moves_b ? batch->in_b[lane] : sink;
    }
    const four inverse_a = gather(batch->in_a, RT_INVERSE_MASS_AT);
    const four inverse_b = gather(batch->in_b, RT_INVERSE_MASS_AT);
    batch->mass_a = inverse_a.x;
    batch->mass_b = inverse_b.x;
    batch->inertia_a = inverse_a.z;
    batch->inertia_b = inverse_b.z;

    const four frame = contact_lanes(batch->contacts, offsetof(contact, normal));
    const four arms = contact_lanes(batch->contacts, offsetof(contact, arms));
    const four surface = contact_lanes(batch->contacts, offsetof(contact, gaps));
    const four forces = contact_lanes(batch->contacts, offsetof(contact, forces));
    batch->normal_x = frame.x;
    batch->normal_y = frame.y;
    batch->friction = surface.z;
    batch->surface_speed = surface.w;
    batch->restitution = forces.w;
    batch->tangent_lever_a = ((arms.x + arms.z) * frame.x + (arms.y + arms.w) * frame.y) / 2;
    batch->tangent_lever_b = batch->tangent_lever_a - (frame.z * frame.x + frame.w * frame.y);
    batch->tangent_mass = mass_along(batch, batch->tangent_lever_a, batch->tangent_lever_b);
    batch->tangent_impulse = forces.z * work->seconds;

    const four velocity_a = gather(batch->in_a, 0);
    const four velocity_b = gather(batch->in_b, 0);
    four a = gather(batch->in_a, RT_WARMTH_AT);
    four b = gather(batch->in_b, RT_WARMTH_AT);
    for (uint32_t i = 0; i < 2; i++) {
        contact_point *point = &batch->points[i];
        point->lever_a = (i == 0 ? arms.x : arms.z) * frame.y - (i == 0 ? arms.y : arms.w) * frame.x;
        point->lever_b = point->lever_a - (frame.z * frame.y - frame.w * frame.x);
        point->mass = mass_along(batch, point->lever_a, point->lever_b);
        point->gap = point->first_gap = i == 0 ? surface.x : surface.y;
        point->impulse = (i == 0 ? forces.x : forces.y) * work->seconds;
        point->peak_impulse = rt_splat(0);
        batch->closing_speeds[i] =
            -(along_normal(batch, &velocity_a, &velocity_b) + from_turning(point, &velocity_a, &velocity_b));
        spin(batch, &a, &b, point->lever_a, point->lever_b, point->impulse);
    }
    const contact_point *points = batch->points;
    batch->coupling =
        response(batch, points[0].lever_a, points[0].lever_b, points[1].lever_a, points[1].lever_b);
    spin(batch, &a, &b, batch->tangent_lever_a, batch->tangent_lever_b, batch->tangent_impulse);
    shove_and_store(batch, RT_WARMTH_AT, a, b, batch->points[0].impulse + batch->points[1].impulse,
                    batch->tangent_impulse);
}

void rt_contacts_prepare(rt_physics *physics) {
    solver *work = physics->solver;
    fill_batches(physics);
    rt_f32x4 *sink = &work->states[physics->placement.slot_end].velocity;
    for (uint32_t index = 0; index < work->batch_count; index++)
        prepare_batch(work, &work->batches[index], sink);
}

/*
 * Both points at once, exactly, so that a box that lands flat gets no spin. `alone` is the impulse that each
 * would take if the other kept its own, and `mass` how much of that a speed changes.
 */
static inline __attribute__((always_inline)) void solve_points(contact_batch *batch, four *a, four *b,
                                                               const rt_f32x4 alone[2],
                                                               const rt_f32x4 mass[2], rt_f32x4 *added) {
    contact_point *points = batch->points;
    const rt_f32x4 zero = {0};
    const rt_f32x4 first_yields = mass[0] * batch->coupling;
    const rt_f32x4 second_yields = mass[1] * batch->coupling;
    const rt_f32x4 independence = 1 - first_yields * second_yields;
    const rt_f32x4 together =
        ((alone[0] - points[0].impulse) - first_yields * (alone[1] - points[1].impulse)) / independence;
    /* Points that are nearly one, or whose bodies cannot turn, may share the load in any way. */
    const rt_f32x4 guess =
        rt_lanes_max(-points[0].impulse, rt_lanes_choose(independence > 1e-3F, together, zero));
    const rt_f32x4 second = rt_lanes_max(zero, alone[1] - second_yields * guess);
    const rt_f32x4 first = rt_lanes_max(zero, alone[0] - first_yields * (second - points[1].impulse));
    const rt_f32x4 changes[] = {first - points[0].impulse, second - points[1].impulse};
    a->z -= batch->inertia_a * (points[0].lever_a * changes[0] + points[1].lever_a * changes[1]);
    b->z += batch->inertia_b * (points[0].lever_b * changes[0] + points[1].lever_b * changes[1]);
    points[0].impulse = first;
    points[1].impulse = second;
    *added = changes[0] + changes[1];
}

typedef struct pushing {
    rt_f32x4 rate, mass, impulse, fastest;
} pushing;

/* With no `push`, it first measures the gaps again. An open gap may close within the sub-step, and no more.
 */
static inline __attribute__((always_inline)) void solve_batch(contact_batch *batch, rt_f32x4 per_second,
                                                              const pushing *push) {
    if (push == NULL) {
        const four move_a = gather(batch->in_a, RT_MOVE_AT);
        const four move_b = gather(batch->in_b, RT_MOVE_AT);
        const rt_f32x4 apart = along_normal(batch, &move_a, &move_b);
        for (uint32_t i = 0; i < 2; i++)
            batch->points[i].gap =
                batch->points[i].first_gap + (apart + from_turning(&batch->points[i], &move_a, &move_b));
    }
    four a = gather(batch->in_a, 0);
    four b = gather(batch->in_b, 0);
    const rt_f32x4 parting = along_normal(batch, &a, &b);
    rt_f32x4 alone[2];
    rt_f32x4 mass[2];
    for (uint32_t i = 0; i < 2; i++) {
        const contact_point *point = &batch->points[i];
        rt_f32x4 allowed = rt_lanes_max(point->gap, rt_splat(0)) * per_second;
        rt_f32x4 kept = point->impulse;
        mass[i] = point->mass;
        if (push != NULL) {
            const rt_i32x4 overlaps = point->gap <= 0;
            allowed += rt_lanes_max(rt_lanes_min(point->gap, rt_splat(0)) * push->rate, push->fastest);
            mass[i] = rt_lanes_choose(overlaps, mass[i] * push->mass, mass[i]);
            kept -= (rt_f32x4)(overlaps & (rt_i32x4)(kept * push->impulse));
        }
        alone[i] = kept - mass[i] * (parting + allowed + from_turning(point, &a, &b));
    }
    rt_f32x4 added;
    solve_points(batch, &a, &b, alone, mass, &added);
    for (uint32_t i = 0; push != NULL && i < 2; i++)
        batch->points[i].peak_impulse = rt_lanes_max(batch->points[i].peak_impulse, batch->points[i].impulse);
    const rt_f32x4 sliding = (b.y - a.y) * batch->normal_x - (b.x - a.x) * batch->normal_y -
                             batch->surface_speed +
                             (b.z * batch->tangent_lever_b - a.z * batch->tangent_lever_a);
    const rt_f32x4 grip = batch->friction * (batch->points[0].impulse + batch->points[1].impulse);
    const rt_f32x4 total =
        rt_lanes_min(rt_lanes_max(batch->tangent_impulse - batch->tangent_mass * sliding, -grip), grip);
    const rt_f32x4 impulse = total - batch->tangent_impulse;
    batch->tangent_impulse = total;
    spin(batch, &a, &b, batch->tangent_lever_a, batch->tangent_lever_b, impulse);
    shove_and_store(batch, 0, a, b, added, impulse);
}

void rt_contacts_push(rt_physics *physics) {
    const solver *work = physics->solver;
    /* A spring that is stiff for its sub-step would ring. */
    const float hertz = smaller(CONTACT_HERTZ, work->per_second / 8);
    const uint32_t ends[] = {0, work->first_fixed_batch, work->batch_count};
    const rt_f32x4 per_second = rt_splat(work->per_second);
    for (uint32_t fixed = 0; fixed < 2; fixed++) {
        const softness soft = softness_of(fixed ? 2 * hertz : hertz, CONTACT_DAMPING, work->seconds);
        const pushing push = {rt_splat(soft.rate), rt_splat(soft.mass), rt_splat(soft.impulse),
                              rt_splat(-FASTEST_PUSH * physics->tuning.meter)};
        contact_batch *const end = work->batches + ends[fixed + 1];
        for (contact_batch *batch = work->batches + ends[fixed]; batch < end; batch++)
            solve_batch(batch, per_second, &push);
    }
}

void rt_contacts_relax(solver *work) {
    const rt_f32x4 per_second = rt_splat(work->per_second);
    contact_batch *const end = work->batches + work->batch_count;
    for (contact_batch *batch = work->batches; batch < end; batch++) solve_batch(batch, per_second, NULL);
}

/* Its impulses are not kept: the next step must not start by applying a bounce again. */
static void bounce(const contact_batch *batch, const rt_i32x4 bounces[2], rt_f32x4 *sink) {
    /* A lane with no bounce is left unwritten, since even adding zero could turn a -0 into a 0. */
    contact_batch own = *batch;
    const uint32_t bouncing = rt_lane_bits(bounces[0] | bounces[1]);
    for (uint32_t lane = 0; lane < 4; lane++) {
        if (!(bouncing >> lane & 1)) own.out_a[lane] = own.out_b[lane] = sink;
    }
    four a = gather(own.in_a, 0);
    four b = gather(own.in_b, 0);
    rt_f32x4 alone[2];
    rt_f32x4 mass[2];
    for (uint32_t i = 0; i < 2; i++) {
        const contact_point *point = &own.points[i];
        const rt_f32x4 lacking = own.restitution * own.closing_speeds[i] - along_normal(&own, &a, &b) -
                                 from_turning(point, &a, &b);
        mass[i] = rt_lanes_choose(bounces[i], point->mass, rt_splat(0));
        alone[i] = point->impulse + mass[i] * lacking;
    }
    rt_f32x4 added;
    solve_points(&own, &a, &b, alone, mass, &added);
    shove_and_store(&own, 0, a, b, added, rt_splat(0));
}

static inline rt_f32x4 storable(rt_f32x4 values) {
    const rt_f32x4 size = rt_lanes_abs(values);
    return rt_lanes_choose((size >= 1e-20F) & (size <= 1e30F), values, rt_splat(0));
}

void rt_contacts_finish(rt_physics *physics) {
    solver *work = physics->solver;
    rt_f32x4 *sink = &work->states[physics->placement.slot_end].velocity;
    const float slowest = SLOWEST_BOUNCE * physics->tuning.meter;
    for (contact_batch *batch = work->batches; batch < work->batches + work->batch_count; batch++) {
        const contact_point *points = batch->points;
        const rt_i32x4 pushed[] = {points[0].peak_impulse > 0, points[1].peak_impulse > 0};
        const rt_f32x4 closing[] = {rt_lanes_choose(pushed[0], batch->closing_speeds[0], rt_splat(0)),
                                    rt_lanes_choose(pushed[1], batch->closing_speeds[1], rt_splat(0))};
        const rt_i32x4 bounces[] = {(closing[0] > slowest) & (batch->restitution > 0),
                                    (closing[1] > slowest) & (batch->restitution > 0)};
        if (rt_lane_bits(bounces[0] | bounces[1]) != 0) bounce(batch, bounces, sink);

        const rt_f32x4 closing_speed =
            storable(rt_lanes_max(rt_splat(0), rt_lanes_max(closing[0], closing[1])));
        const four rows = transposed(storable(points[0].impulse * work->per_second),
                                     storable(points[1].impulse * work->per_second),
                                     storable(batch->tangent_impulse * work->per_second), closing_speed);
        const rt_f32x4 results[] = {rows.x, rows.y, rows.z, rows.w};
        const uint32_t touching = rt_lane_bits(pushed[0] | pushed[1]);
        for (uint32_t lane = 0; lane < 4; lane++) {
            contact *each = batch->contacts[lane];
            memcpy(each->forces, &results[lane], sizeof each->forces);
            each->closing_speed = closing_speed[lane];
            each->flags |= (touching >> lane & 1) * RT_TOUCHING;
        }
    }
}
