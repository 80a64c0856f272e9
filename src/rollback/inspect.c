#include "history.h"
#include "world/lists.h"
#include "world/values.h"

static const rt_place *found(rt_world *world, uint32_t plane, size_t byte_offset) {
    world->place =
        (rt_place){plane, (uint32_t)(byte_offset / rt_type_bytes(world->planes[plane].info.type)), 0};
    return &world->place;
}

const rt_place *rt_find_non_finite(rt_world *world) {
    rt_lists_pack(world);
    /* This runs after every system in development, and Infinity is a fair cost for a grid's cell. */
    for (uint32_t index = 0; index < world->first_layer_plane; index++) {
        const rt_plane *plane = &world->planes[index];
        const uint32_t type = plane->info.type;
        for (uint32_t part = 0; rt_type_is_float(type) && part < rt_span_count(world, plane); part++) {
            const rt_span span = rt_plane_span(world, world->live, plane, part);
            for (size_t at = span.offset; at < span.offset + span.bytes; at += rt_type_bytes(type)) {
                if (!__builtin_isfinite(rt_value_read(world->live[index] + at, type)))
                    return found(world, index, at);
            }
        }
    }
    return NULL;
}

static const rt_place *find_non_zero(rt_world *world, uint32_t plane, rt_run rows) {
    const uint8_t *cells = rt_cell(world, plane, rows.first);
    const size_t bytes = (size_t)rows.count * world->planes[plane].row_bytes;
    if (bytes == 0 || (cells[0] == 0 && rt_bytes_equal(cells, cells + 1, bytes - 1))) return NULL;
    while (*cells == 0) cells++;
    return found(world, plane, (size_t)(cells - world->live[plane]));
}

const rt_place *rt_find_stray_write(rt_world *world) {
    rt_lists_pack(world);
    for (uint32_t index = RT_COMPONENT_GROUPS; index < world->group_count; index++) {
        const rt_group *group = &world->groups[index];
        for (uint32_t row = 0; group->column_count > 0 && row < world->row_count;) {
            const rt_run absent = rt_bits_find_run(group->members, row, world->row_count, false);
            for (uint32_t plane = group->first_column; plane < group->first_column + group->column_count;
                 plane++) {
                if (find_non_zero(world, plane, absent) != NULL) return &world->place;
            }
            row = rt_run_end(absent);
        }
    }
    for (uint32_t index = 0; index < world->plane_count; index++) {
        const rt_plane *plane = &world->planes[index];
        if (plane->domain != RT_DENSE) continue;
        const uint32_t length = rt_length_in(world->live, plane->length_plane);
        if (find_non_zero(world, index, (rt_run){length, plane->info.row_count - length}) != NULL)
            return &world->place;
    }
    return NULL;
}

/* Rows that only one of the two covers are left to the comparison of the extents and lengths. */
static const rt_place *find_difference(rt_world *world, uint32_t index, rt_image saved) {
    const rt_plane *plane = &world->planes[index];
    const uint32_t type = plane->info.type;
    for (uint32_t part = 0; part < rt_span_count(world, plane); part++) {
        rt_span span = rt_plane_span(world, saved, plane, part);
        const size_t bytes_now = rt_plane_span(world, world->live, plane, part).bytes;
        if (bytes_now < span.bytes) span.bytes = bytes_now;
        if (rt_bytes_equal(world->live[index] + span.offset, saved[index] + span.offset, span.bytes))
            continue;
        for (size_t at = span.offset; at < span.offset + span.bytes; at += rt_type_bytes(type)) {
            const uint8_t *now = world->live[index] + at;
            if (rt_values_equal(now, saved[index] + at, type, 1)) continue;
            found(world, index, at);
            if (plane->domain == RT_BITS)
                world->place.bit =
                    rt_lowest_bit(*(const uint32_t *)now ^ *(const uint32_t *)(saved[index] + at));
            return &world->place;
        }
    }
    return NULL;
}

const rt_place *rt_find_unsaved_write(rt_world *world, bool undeclared) {
    if (world->stage == RT_IN_SETUP) return NULL;
    rt_lists_pack(world);
    /* A grid needs no declaring. */
    const uint32_t end = undeclared ? world->first_layer_plane : world->plane_count;
    rt_image saved = (undeclared ? rt_history_image : rt_history_open)(world, world->history->newest_tick);
    /* Fields say the most about a write, and they come last. */
    for (uint32_t pass = 0; pass < (undeclared ? 1 : 2); pass++) {
        for (uint32_t index = 0; index < end; index++) {
            const rt_plane *plane = &world->planes[index];
            if ((plane->info.role == RT_PLANE_FIELD) != (pass == 0) ||
                (undeclared && rt_plane_unsaved(world, plane)))
                continue;
            if (find_difference(world, index, saved) != NULL) return &world->place;
        }
    }
    return NULL;
}
