/* Who owns an entity, and so who sees and who may write each of its fields. */

#include "replicator.h"
#include "tables/tables.h"
#include "world/values.h"

#include <string.h>

/* Anything that is neither a slot nor the mark of a shared entity means the server. */
static int32_t owner_in(const rt_replicator *replicator, rt_image image, uint32_t row) {
    const uint32_t index = replicator->desc->owner_plane;
    const rt_plane *plane = &replicator->world->planes[index];
    const double owner = rt_value_read(image[index] + (size_t)row * plane->row_bytes, plane->info.type);
    const bool slot = owner >= 0 && owner < replicator->world->desc->max_players;
    return slot || owner == RT_OWNER_SHARED ? (int32_t)owner : RT_OWNER_SERVER;
}

static bool has_field(const rt_world *world, uint32_t plane, int32_t row) {
    const rt_plane *about = &world->planes[plane];
    if (about->info.role != RT_PLANE_FIELD || (uint32_t)row >= rt_field_end_row(world, world->live, about))
        return false;
    return about->domain != RT_ROWS || rt_bit(world->groups[about->group].members, (uint32_t)row);
}

static bool is_per_player(const rt_world *world, const rt_plane *plane) {
    return plane->domain == RT_FIXED &&
           plane->info.record >= world->component_count + world->desc->singleton_count;
}

int32_t rt_entity_owner(const rt_replicator *replicator, int32_t entity) {
    const rt_world *world = replicator->world;
    if (!has_field(world, replicator->desc->owner_plane, entity)) return RT_OWNER_SERVER;
    return owner_in(replicator, world->live, (uint32_t)entity);
}

bool rt_client_may_write(const rt_replicator *replicator, int32_t slot, uint32_t plane, int32_t row) {
    const rt_world *world = replicator->world;
    if ((uint32_t)slot >= world->desc->max_players || plane >= world->plane_count) return false;
    const rt_plane_rule *rule = &replicator->rules[plane];
    if (rule->encoding == RT_NOT_SENT || !has_field(world, plane, row)) return false;
    const rt_plane *about = &world->planes[plane];
    const int32_t owner = about->domain == RT_ROWS      ? rt_entity_owner(replicator, row)
                          : is_per_player(world, about) ? row
                                                        : RT_OWNER_SERVER;
    return rule->authority == RT_ANYONE_WRITES || (rule->authority == RT_CLIENT_WRITES && owner == slot);
}

static uint32_t audience_of(const rt_plane_rule *rule, uint32_t owned, uint32_t shared) {
    if (rule->encoding == RT_NOT_SENT) return 0;
    if (rule->condition == RT_OWNER_ONLY || rule->condition == RT_AUTONOMOUS_ONLY) return owned | shared;
    return rule->condition == RT_SKIP_OWNER || rule->condition == RT_SIMULATED_ONLY ? ~owned : UINT32_MAX;
}

bool rt_plane_reaches(const rt_replicator *replicator, uint32_t plane, bool owner) {
    const rt_plane_rule *rule = &replicator->rules[plane];
    if (plane > 0 && rule[-1].extent != RT_WHOLE) rule--;
    return audience_of(rule, owner, 0) & 1;
}

__attribute__((noinline)) uint32_t rt_view_audience(const rt_replicator *replicator, uint32_t plane,
                                                    uint32_t word) {
    const rt_plane_rule *rule = &replicator->rules[plane];
    const rt_plane *about = &replicator->world->planes[plane];
    const rt_view *view = &replicator->view;
    uint32_t owned = 0;
    uint32_t shared = 0;
    if (rt_plane_grouped(about)) {
        owned = view->owned[word];
        shared = view->shared[word];
    } else if (is_per_player(replicator->world, about) && (uint32_t)view->slot / 32 == word) {
        owned = 1U << (view->slot % 32);
    }
    return audience_of(rule, owned, shared);
}

/* That an entity has a component is as secret as the least secret of its fields. */
__attribute__((noinline)) void rt_view_members(const rt_replicator *replicator, uint32_t plane,
                                               uint32_t *out) {
    const rt_world *world = replicator->world;
    const rt_view *view = &replicator->view;
    const uint32_t last_plane = plane + world->groups[world->planes[plane].group].column_count;
    rt_image_members(world, view->image, plane, view->words, out);
    for (uint32_t word = 0; word < view->words; word++) {
        uint32_t hidden = out[word] &= view->visible[word];
        for (uint32_t field = plane; hidden != 0 && field <= last_plane; field++)
            hidden &= ~rt_view_audience(replicator, field, word);
        out[word] &= ~hidden;
    }
}

/* The server owns every row, so the first stands for all. */
__attribute__((noinline)) uint32_t rt_view_length(const rt_replicator *replicator, uint32_t plane) {
    for (uint32_t field = plane + 1; field < rt_table_end_plane(replicator->world, plane); field++) {
        if (rt_view_audience(replicator, field, 0) != 0) return rt_length_in(replicator->view.image, plane);
    }
    return 0;
}

static void find_owners(rt_replicator *replicator) {
    const rt_world *world = replicator->world;
    const rt_view *view = &replicator->view;
    const uint32_t plane = replicator->desc->owner_plane;
    memset(view->owned, 0, view->words * sizeof(uint32_t));
    memset(view->shared, 0, view->words * sizeof(uint32_t));
    if (plane == 0) return;
    const uint32_t presence = world->first_field_plane[world->planes[plane].info.record] - 1;
    rt_image_members(world, view->image, presence, view->words, replicator->bits);
    for (uint32_t word = 0; word < view->words; word++) {
        for (uint32_t rest = replicator->bits[word] & view->visible[word]; rest != 0; rest &= rest - 1) {
            const uint32_t row = word * 32 + rt_lowest_bit(rest);
            const int32_t owner = owner_in(replicator, view->image, row);
            if (owner == RT_OWNER_SHARED) rt_bit_set(view->shared, row);
            if (owner >= 0 && owner == view->slot) rt_bit_set(view->owned, row);
        }
    }
}

__attribute__((noinline)) void rt_view_open(rt_replicator *replicator, rt_image image, int32_t slot,
                                            const uint32_t *relevant, uint32_t min_words) {
    const rt_world *world = replicator->world;
    rt_view *view = &replicator->view;
    view->image = image;
    view->slot = slot;
    view->names = NULL;
    view->words = rt_max(min_words, rt_words_for(rt_group_end_row(world, image, RT_ALIVE_GROUP)));
    rt_image_members(world, image, RT_ALIVE_PLANE, view->words, view->visible);
    for (uint32_t word = 0; relevant != NULL && word < view->words; word++)
        view->visible[word] &= relevant[word];
    find_owners(replicator);

    /* An entity with no component to show does not exist for this client. */
    uint32_t *shown = replicator->other_bits;
    memset(shown, 0, view->words * sizeof *shown);
    for (uint32_t component = 0; component < world->component_count; component++) {
        rt_view_members(replicator, world->first_field_plane[component] - 1, replicator->bits);
        for (uint32_t word = 0; word < view->words; word++) shown[word] |= replicator->bits[word];
    }
    memcpy(view->visible, shown, view->words * sizeof *shown);
}

__attribute__((noinline)) int32_t rt_view_row(const rt_world *world, rt_handle handle, const uint32_t *rows,
                                              uint32_t words) {
    const uint32_t shard = (uint32_t)handle >> RT_HANDLE_INDEX_BITS;
    if (shard >= world->shard_count) return RT_NO_ENTITY;
    const uint32_t row = world->shard_first_row[shard] + ((uint32_t)handle & (RT_MAX_ROWS - 1));
    const bool among = row < rt_min(world->shard_first_row[shard + 1], words * 32) && rt_bit(rows, row);
    return among ? (int32_t)row : RT_NO_ENTITY;
}

__attribute__((noinline)) int32_t rt_view_resolve(const rt_world *world, rt_handle handle,
                                                  const uint32_t *rows, const uint32_t *versions,
                                                  uint32_t words) {
    const int32_t row = rt_view_row(world, handle, rows, words);
    return row != RT_NO_ENTITY && versions[row] == handle >> 32 ? row : RT_NO_ENTITY;
}

/* Gives NaNs one form, and references the client's names. Those to entities that it does not see are emptied.
 */
static void make_fit_to_send(const rt_replicator *replicator, uint8_t *values, uint32_t type, size_t bytes) {
    const rt_view *view = &replicator->view;
    const uint32_t *versions = (const uint32_t *)view->image[RT_VERSIONS_PLANE];
    rt_values_canonicalise(values, type, bytes);
    for (size_t at = 0; rt_type_is_reference(type) && at < bytes; at += sizeof(rt_handle)) {
        rt_handle handle;
        memcpy(&handle, values + at, sizeof handle);
        const rt_names *names = view->names;
        const int32_t row = rt_view_resolve(replicator->world, handle, names ? names->named : view->visible,
                                            versions, view->words);
        if (row == RT_NO_ENTITY) {
            handle = RT_NO_HANDLE;
        } else if (names != NULL) {
            handle = rt_handle_at(replicator->world, names->rows[row], names->versions[row]);
        }
        memcpy(values + at, &handle, sizeof handle);
    }
}

__attribute__((noinline)) void rt_view_put_elements(const rt_replicator *replicator, rt_writer *to,
                                                    uint32_t plane, rt_run places) {
    const rt_plane *about = &replicator->world->planes[plane];
    const size_t bytes = (size_t)places.count * about->row_bytes;
    uint8_t *values = rt_reserve(to, bytes);
    if (values == NULL) return;
    rt_bytes_copy(values, replicator->view.image[plane] + (size_t)places.first * about->row_bytes, bytes);
    make_fit_to_send(replicator, values, about->info.type, bytes);
}

__attribute__((noinline)) uint8_t *rt_view_cell(rt_replicator *replicator, uint32_t plane, uint32_t row) {
    const rt_world *world = replicator->world;
    const rt_view *view = &replicator->view;
    const rt_plane *about = &world->planes[plane];
    const rt_plane_rule *rule = &replicator->rules[plane];
    uint8_t *cell = replicator->cell;
    if (!((rt_view_audience(replicator, plane, row / 32) >> (row % 32)) & 1)) {
        rt_cell_default(about, rule, cell);
        return cell;
    }
    memcpy(cell, view->image[plane] + (size_t)row * about->row_bytes, about->row_bytes);
    if (rule->extent != RT_WHOLE) {
        const rt_plane *counts = about + 1;
        const uint8_t *count = view->image[plane + 1] + (size_t)row * counts->row_bytes;
        rt_cell_resize(about, rule, cell, (uint32_t)rt_value_read(count, counts->info.type));
    }
    make_fit_to_send(replicator, cell, about->info.type, about->row_bytes);
    return cell;
}
