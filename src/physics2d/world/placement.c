#include "placement.h"

#include "models.h"

#include <string.h>

/* Building a proxy into the settled tree costs about this many times as much as placing it loose. */
enum { SETTLING_COST = 3 };

/* These never settle, since `rt_placement_follow` moves them within the loose tree. */
static const uint32_t *characters(const rt_physics *physics) {
    return physics->world->groups[RT_COMPONENT_GROUPS + RT_CHARACTER_COMPONENT].members;
}

static bool row_differs(const watched *a, const watched *b, uint32_t row) {
    uint32_t difference = 0;
    for (uint32_t i = 0; i < RT_WATCHED_WORDS; i++) difference |= a->words[i][row] ^ b->words[i][row];
    for (uint32_t i = 0; i < RT_WATCHED_BYTES; i++)
        difference |= (uint32_t)(a->bytes[i][row] ^ b->bytes[i][row]);
    return difference != 0;
}

bool rt_body_disturbed(const rt_physics *physics, uint32_t row) {
    const body_columns *columns = &physics->body;
    return row_differs(&physics->live, &physics->refs.at_rest, row) || columns->velocity_x[row] != 0 ||
           columns->velocity_y[row] != 0 || columns->angular_velocity[row] != 0;
}

void rt_watched_copy(const watched *to, const watched *from, uint32_t row) {
    for (uint32_t i = 0; i < RT_WATCHED_WORDS; i++) to->words[i][row] = from->words[i][row];
    for (uint32_t i = 0; i < RT_WATCHED_BYTES; i++) to->bytes[i][row] = from->bytes[i][row];
}

/*
 * A bit for each of 32 rows that differs, or with `physics` that has a velocity or is not resting. Every
 * column has room for its last word of rows.
 */
static inline uint32_t word_changes(const watched *a, const watched *b, const rt_physics *physics,
                                    uint32_t word) {
    uint32_t unchanged = 0;
    for (uint32_t half = 0; half < 2; half++) {
        const uint32_t first = word * 32 + half * 16;
        rt_i8x16 bytes = {0};
        if (physics != NULL) bytes = *(const rt_i8x16 *)(physics->refs.status + first) ^ RT_RESTING;
        for (uint32_t i = 0; i < RT_WATCHED_BYTES; i++)
            bytes |= *(const rt_i8x16 *)(a->bytes[i] + first) ^ *(const rt_i8x16 *)(b->bytes[i] + first);
        uint32_t same_words = 0;
        for (uint32_t row = first; row < first + 16; row += 4) {
            rt_i32x4 words = {0};
            for (uint32_t i = 0; i < RT_WATCHED_WORDS; i++)
                words |= *(const rt_i32x4 *)(a->words[i] + row) ^ *(const rt_i32x4 *)(b->words[i] + row);
            if (physics != NULL) {
                const body_columns *columns = &physics->body;
                words |= INT32_MAX & (*(const rt_i32x4 *)(columns->velocity_x + row) |
                                      *(const rt_i32x4 *)(columns->velocity_y + row) |
                                      *(const rt_i32x4 *)(columns->angular_velocity + row));
            }
            same_words |= rt_lane_bits(words == 0) << (row - first);
        }
        unchanged |= (same_words & rt_byte_bits(bytes == 0)) << (half * 16);
    }
    return ~unchanged;
}

proxy_span rt_proxies_of(const placement *placed, uint32_t row) {
    if (!rt_bit(placed->settled_bits, row)) {
        const body *loose = &placed->bodies[placed->slot_of_row[row]];
        return (proxy_span){loose->proxies, loose->proxies + loose->model->proxy_count};
    }
    const proxy *first = placed->settled.proxies + placed->first_proxy_of_row[row];
    const proxy *end = first;
    while (end < placed->settled.proxies + placed->settled.tree.count && end->row == row) end++;
    return (proxy_span){first, end};
}

void rt_placement_loosen(placement *placed, uint32_t row) {
    if (!rt_bit(placed->settled_bits, row)) return;
    const proxy_span own = rt_proxies_of(placed, row);
    for (const proxy *each = own.first; each < own.end; each++)
        placed->settled.tree.levels[0][each->leaf / 4].layers[each->leaf % 4] = 0;
    rt_bit_clear(placed->settled_bits, row);
    placed->settled_count--;
    placed->settled_proxy_count -= (uint32_t)(own.end - own.first);
    placed->fresh = false;
}

static void loosen_all(placement *placed) {
    memset(placed->settled_bits, 0, placed->word_end * sizeof(uint32_t));
    placed->settled_count = placed->settled_proxy_count = 0;
    placed->fresh = placed->placed = false;
    rt_tree_build(&placed->settled.tree, 0);
}

rt_error rt_placement_reread_shapes(rt_physics *physics) {
    placement *placed = &physics->placement;
    if (rt_models_forget(physics)) {
        const part *forgotten = physics->models.parts + physics->models.part_count;
        for (uint32_t index = 0; index < placed->settled.tree.count; index++) {
            const proxy *each = &placed->settled.proxies[index];
            if (each->part >= forgotten) rt_placement_loosen(placed, each->row);
        }
        placed->fresh = placed->placed = false;
    }
    return rt_models_read(physics);
}

static void loosen_word(placement *placed, uint32_t word, uint32_t changes) {
    for (uint32_t bits = placed->settled_bits[word] & changes; bits != 0; bits &= bits - 1)
        rt_placement_loosen(placed, word * 32 + rt_lowest_bit(bits));
}

/* A rollback may have brought back a body that came to rest somewhere else. */
static void loosen_restored(rt_physics *physics) {
    placement *placed = &physics->placement;
    for (uint32_t word = 0; word < placed->word_end; word++) {
        if (placed->settled_bits[word] != 0)
            loosen_word(placed, word, word_changes(&placed->as_settled, &physics->refs.at_rest, NULL, word));
    }
}

rt_error rt_placement_catch_up(rt_physics *physics) {
    placement *placed = &physics->placement;
    const rt_world *world = physics->world;
    rt_error error = rt_physics_tune(physics);
    if (error != RT_OK) return error;
    if (placed->meter != physics->tuning.meter) loosen_all(placed);
    placed->meter = physics->tuning.meter;
    if (placed->restores == world->restores) return RT_OK;
    error = rt_placement_reread_shapes(physics);
    if (error != RT_OK) return error;
    loosen_restored(physics);
    placed->restores = world->restores;
    placed->fresh = false;
    return RT_OK;
}

rt_error rt_placement_survey(rt_physics *physics) {
    const rt_error error = rt_placement_catch_up(physics);
    if (error != RT_OK) return error;
    placement *placed = &physics->placement;
    const rt_world *world = physics->world;
    const uint32_t group = RT_COMPONENT_GROUPS + RT_BODY_COMPONENT;
    for (uint32_t word = 0; word < placed->word_end; word++) {
        if (placed->settled_bits[word] == 0) continue;
        loosen_word(placed, word,
                    ~world->groups[group].members[word] | characters(physics)[word] |
                        word_changes(&physics->live, &physics->refs.at_rest, physics, word));
    }
    placed->word_end = rt_words_for(rt_group_end_row(world, world->live, group));
    return RT_OK;
}

rt_error rt_body_read(rt_physics *physics, uint32_t row, body *out) {
    const transform_columns *pose = &physics->transform;
    const model *shapes = rt_model_of(&physics->models, physics->body.shapes[row]);
    const char *problem = !rt_is_finite(pose->x[row])                 ? "Transform2d.positionX is not finite"
                          : !rt_is_finite(pose->y[row])               ? "Transform2d.positionY is not finite"
                          : !rt_is_finite(pose->rotation[row])        ? "Transform2d.rotation is not finite"
                          : physics->body.type[row] > RT_DYNAMIC_BODY ? "RigidBody.type is no BodyType"
                          : shapes == NULL ? "RigidBody.shapes names shapes that this world does not have"
                                           : NULL;
    if (problem != NULL) return rt_physics_fail(physics, RT_ERROR_BAD_BODY, (int32_t)row, problem);
    const float angle = clamped(pose->rotation[row], -RT_FARTHEST, RT_FARTHEST);
    const turn by = turn_of(angle);
    *out = (body){
        .row = row,
        .type = physics->body.type[row],
        .awake = rt_status_of(physics, row) != RT_RESTING,
        .model = shapes,
        .origin = rt_within_world((vec2){pose->x[row], pose->y[row]}),
        .arm = physics->body.type[row] == RT_DYNAMIC_BODY ? turned(shapes->centre, by) : (vec2){0, 0},
        .turn = by,
        .angle = angle,
    };
    return RT_OK;
}

static void shape_link(proxy *out, const part *chain, turn by) {
    const uint32_t length = chain->path_length;
    const vec2 *path = chain->path;
    const vec2 from = path[out->link];
    const vec2 to = path[(out->link + 1U) % length];
    const bool loops = chain->shape.form == RT_FORM_LOOP;
    const vec2 before = loops || out->link > 0 ? path[(out->link + length - 1) % length] : from;
    const vec2 after = loops || out->link + 2U < length ? path[(out->link + 2U) % length] : to;
    hull link;
    rt_hull_make_capsule(&link, from, to, 0);
    rt_hull_turn(&out->hull, &link, by);
    out->next = (neighbours){{turned(sub(before, from), by), turned(sub(after, to), by)}};
}

/* Gives the new count. */
static uint32_t add_proxies(proxy_set *set, uint32_t count, const body *owner, uint32_t slot, float margin) {
    for (uint32_t shape = 0; shape < owner->model->part_count; shape++) {
        const part *source = &owner->model->parts[shape];
        for (uint32_t link = 0; link < rt_part_proxy_count(source); link++, count++) {
            proxy *added = &set->proxies[count];
            added->row = owner->row;
            added->slot = slot;
            added->shape = (uint16_t)shape;
            added->link = (uint16_t)link;
            added->type = owner->type;
            added->awake = owner->awake;
            added->sensor = source->shape.sensor != 0;
            added->chain = source->shape.form != RT_FORM_CONVEX;
            added->part = source;
            added->origin = owner->origin;
            added->turn = owner->turn;
            if (added->chain) {
                shape_link(added, source, owner->turn);
            } else {
                rt_hull_turn(&added->hull, &source->hull, owner->turn);
            }
            const bounds box = rt_hull_bounds(&added->hull, owner->origin, margin);
            const vec2 middle = times(add(box.low, box.high), 0.5F);
            const vec2 half = times(sub(box.high, box.low), 0.5F);
            set->tree.bodies[count] = (rt_body){
                middle.x, middle.y, half.x, half.y, 0, count, source->shape.layer, source->shape.mask};
        }
    }
    return count;
}

static void build_tree(proxy_set *set, uint32_t count) {
    rt_tree_build(&set->tree, count);
    for (uint32_t leaf = 0; leaf < count; leaf++) set->proxies[set->tree.leaf_bodies[leaf].row].leaf = leaf;
}

static float margin_of(const rt_physics *physics) {
    return RT_CONTACT_SLOPS * physics->tuning.slop / 2;
}

static rt_error too_many_shapes(rt_physics *physics) {
    return rt_physics_fail(
        physics, RT_ERROR_PHYSICS_FULL, RT_NO_ENTITY,
        "the bodies have more shapes and links than 32,768 and 2 for each of config.maxEntities");
}

void rt_placement_settle(rt_physics *physics) {
    placement *placed = &physics->placement;
    if (placed->wasted_work <= (uint64_t)SETTLING_COST * placed->settled.tree.count) return;
    placed->wasted_work = 0;
    loosen_all(placed);
    uint32_t count = 0;
    for (loose_walk walk = {0}; rt_next_loose(physics, &walk);) {
        body resting;
        /* What is wrong with a body is reported when it is placed, so that it does not depend on this cache.
         */
        if (rt_status_of(physics, walk.row) != RT_RESTING ||
            rt_body_read(physics, walk.row, &resting) != RT_OK)
            continue;
        if (rt_bit(characters(physics), walk.row) || resting.model->proxy_count > placed->capacity - count)
            continue;
        placed->first_proxy_of_row[walk.row] = count;
        count = add_proxies(&placed->settled, count, &resting, 0, margin_of(physics));
        rt_watched_copy(&placed->as_settled, &physics->live, walk.row);
        rt_bit_set(placed->settled_bits, walk.row);
        placed->settled_count++;
    }
    placed->settled_proxy_count = count;
    build_tree(&placed->settled, count);
}

rt_error rt_placement_place(rt_physics *physics) {
    placement *placed = &physics->placement;
    const uint32_t room = placed->capacity - placed->settled_proxy_count;
    uint32_t count = 0;
    uint32_t slot = 1;
    placed->placed = false;
    for (loose_walk walk = {0}; rt_next_loose(physics, &walk); slot++) {
        body *each = &placed->bodies[slot];
        const rt_error error = rt_body_read(physics, walk.row, each);
        if (error != RT_OK) return error;
        if (each->model->proxy_count > room - count) return too_many_shapes(physics);
        placed->slot_of_row[walk.row] = slot;
        each->proxies = placed->loose.proxies + count;
        count = add_proxies(&placed->loose, count, each, slot, margin_of(physics));
        if (!each->awake && !rt_bit(characters(physics), walk.row))
            placed->wasted_work += each->model->proxy_count + 1;
    }
    /* A proxy that has left the settled tree still slows the walks through it a little. */
    placed->wasted_work += (placed->settled.tree.count - placed->settled_proxy_count) / 16;
    placed->slot_end = slot;
    placed->placed = true;
    build_tree(&placed->loose, count);
    return RT_OK;
}

static bool still_placed(const rt_physics *physics) {
    const placement *placed = &physics->placement;
    const transform_columns *pose = &physics->transform;
    uint32_t slot = 1;
    for (loose_walk walk = {0}; rt_next_loose(physics, &walk); slot++) {
        const body *was = &placed->bodies[slot];
        const uint32_t row = walk.row;
        const float then[] = {was->origin.x, was->origin.y, was->angle};
        const float now[] = {pose->x[row], pose->y[row], pose->rotation[row]};
        /* By their bits, since -0 and 0 give other results. */
        // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison)
        if (slot == placed->slot_end || was->row != row || memcmp(then, now, sizeof now) != 0) return false;
        if (was->model->id != physics->body.shapes[row] || was->type != physics->body.type[row]) return false;
    }
    return slot == placed->slot_end;
}

rt_error rt_placement_freshen(rt_physics *physics) {
    placement *placed = &physics->placement;
    const rt_world *world = physics->world;
    const rt_group *groups = world->groups + RT_COMPONENT_GROUPS;
    const uint64_t epochs =
        (uint64_t)groups[RT_BODY_COMPONENT].epoch << 32 | groups[RT_CHARACTER_COMPONENT].epoch;
    if (placed->fresh && world->stage == RT_IN_TICK && placed->restores == world->restores &&
        placed->fresh_tick == *world->tick && placed->fresh_epochs == epochs)
        return RT_OK;
    rt_error error = rt_placement_survey(physics);
    if (error == RT_OK && !(placed->placed && still_placed(physics))) error = rt_placement_place(physics);
    placed->fresh = error == RT_OK && world->stage == RT_IN_TICK;
    placed->fresh_tick = *world->tick;
    placed->fresh_epochs = epochs;
    return error;
}

rt_error rt_placement_follow(rt_physics *physics, uint32_t row) {
    placement *placed = &physics->placement;
    body moved;
    rt_error error = rt_placement_freshen(physics);
    if (error == RT_OK) error = rt_body_read(physics, row, &moved);
    if (error != RT_OK) return error;
    const uint32_t slot = placed->slot_of_row[row];
    if (moved.model != placed->bodies[slot].model) {
        placed->fresh = false;
        return rt_placement_freshen(physics);
    }
    moved.proxies = placed->bodies[slot].proxies;
    placed->bodies[slot] = moved;
    const uint32_t first = (uint32_t)(moved.proxies - placed->loose.proxies);
    const uint32_t end = add_proxies(&placed->loose, first, &moved, slot, margin_of(physics));
    for (uint32_t index = first; index < end; index++)
        rt_tree_replace(&placed->loose.tree, placed->loose.proxies[index].leaf,
                        &placed->loose.tree.bodies[index]);
    return RT_OK;
}

void rt_physics_refresh(rt_physics *physics) {
    physics->placement.fresh = false;
}

uint32_t rt_placement_find(rt_physics *physics, const proxy_set *set, bounds box, uint32_t mask,
                           uint32_t count) {
    const rt_f32x4 sides[] = {rt_splat(box.low.x), rt_splat(box.low.y), rt_splat(box.high.x),
                              rt_splat(box.high.y)};
    const rt_tree *tree = &set->tree;
    /* A level in the low four bits, and a node of it above them. */
    uint32_t stack[4 * RT_TREE_MAX_LEVELS] = {tree->root_level};
    for (uint32_t depth = 1; depth > 0;) {
        const uint32_t level = stack[--depth] % 16;
        const uint32_t node = stack[depth] / 16;
        for (uint32_t lanes = rt_children_in(&tree->levels[level][node], sides, (int32_t)mask); lanes != 0;
             lanes &= lanes - 1) {
            const uint32_t child = node * 4 + rt_lowest_bit(lanes);
            if (level > 0) {
                stack[depth++] = child * 16 + level - 1;
            } else {
                physics->found[count++] = &set->proxies[tree->leaf_bodies[child].row];
            }
        }
    }
    return count;
}
