#include "history.h"

#include "layers.h"
#include "world/lists.h"
#include "world/values.h"

#include <string.h>

_Static_assert(sizeof(rt_copy) <= RT_CACHE_LINE_BYTES, "a copy's header takes the spare line of its plane");

static uint32_t copy_stride(const rt_world *world, uint32_t plane) {
    return (uint32_t)rt_padded(rt_plane_capacity(world, plane)) + RT_CACHE_LINE_BYTES;
}

uint64_t rt_history_bytes(const rt_world_desc *desc, const rt_layout *layout) {
    const uint64_t table = rt_padded(layout->plane_count * sizeof(uint64_t));
    return rt_padded(sizeof(rt_history)) + 3 * table + rt_layers_bytes(desc) +
           rt_frame_count(desc) * (table + layout->arena_bytes - layout->layer_bytes);
}

void rt_history_create(rt_world *world) {
    const uint32_t table_bytes = world->plane_count * (uint32_t)sizeof(uint8_t *);
    rt_history *history = rt_scratch_alloc(world, sizeof *history);
    history->frame_count = rt_frame_count(world->desc);
    history->frames = rt_scratch_alloc(world, history->frame_count * table_bytes);
    history->free_copies = rt_scratch_alloc(world, table_bytes);
    history->unused_copies = rt_scratch_alloc(world, table_bytes);
    history->digests = rt_scratch_alloc(world, world->plane_count * (uint32_t)sizeof *history->digests);
    for (uint32_t plane = 0; plane < world->first_layer_plane; plane++) {
        history->unused_copies[plane] =
            rt_scratch_alloc(world, history->frame_count * copy_stride(world, plane));
    }
    world->history = history;
    rt_layers_create(world);
}

static uint8_t **frame_at(const rt_world *world, uint32_t tick) {
    return world->history->frames + (size_t)(tick % world->history->frame_count) * world->plane_count;
}

bool rt_history_holds(const rt_world *world, uint32_t tick) {
    return world->stage != RT_IN_SETUP && tick >= world->history->oldest_tick &&
           tick <= world->history->newest_tick;
}

rt_image rt_history_image(const rt_world *world, uint32_t tick) {
    return tick == RT_LIVE ? world->live : frame_at(world, tick);
}

rt_image rt_history_open(const rt_world *world, uint32_t tick) {
    if (tick == RT_LIVE) {
        rt_lists_pack(world);
        return world->live;
    }
    for (uint32_t plane = world->first_layer_plane; plane < world->plane_count; plane++)
        rt_layer_seek(rt_layer_at(world, plane), tick);
    return frame_at(world, tick);
}

double rt_history_bytes_touched(const rt_world *world) {
    return (double)world->history->bytes_touched;
}

static uint8_t *take_copy(rt_world *world, uint32_t plane) {
    rt_history *history = world->history;
    uint8_t *copy = history->free_copies[plane];
    if (copy != NULL) {
        history->free_copies[plane] = rt_copy_of(copy)->next_free;
    } else {
        copy = history->unused_copies[plane] + RT_CACHE_LINE_BYTES;
        history->unused_copies[plane] += copy_stride(world, plane);
    }
    rt_copy_of(copy)->digested = false;
    return copy;
}

/* Frees the copies of a frame, except those that it shares with `kept`. */
static void drop_frame(rt_world *world, rt_image frame, rt_image kept) {
    uint8_t **free_copies = world->history->free_copies;
    const uint32_t plane_count = world->first_layer_plane;
    for (uint32_t plane = 0; plane < plane_count; plane++) {
        if (kept != NULL && frame[plane] == kept[plane]) continue;
        rt_copy_of(frame[plane])->next_free = free_copies[plane];
        free_copies[plane] = frame[plane];
    }
}

static uint8_t *save_plane(rt_world *world, uint32_t index) {
    uint8_t *copy = take_copy(world, index);
    const uint8_t *live = world->live[index];
    size_t bytes = 0;
    for (rt_spans span = rt_plane_spans(world, world->live, index); rt_spans_next(&span);) {
        rt_bytes_copy(copy + span.offset, live + span.offset, span.bytes);
        bytes += span.bytes;
    }
    rt_copy *header = rt_copy_of(copy);
    if (bytes > header->bytes_touched) {
        world->history->bytes_touched += bytes - header->bytes_touched;
        header->bytes_touched = bytes;
    }
    return copy;
}

/* For a plane whose extents have not changed since the copy was made. */
static bool plane_differs(const rt_world *world, uint32_t index, const uint8_t *copy) {
    const uint8_t *live = world->live[index];
    for (rt_spans span = rt_plane_spans(world, world->live, index); rt_spans_next(&span);) {
        if (!rt_bytes_equal(copy + span.offset, live + span.offset, span.bytes)) return true;
    }
    return false;
}

/* A plane that has changed is likely to change again, and comparing it can cost as much as copying it. */
enum { BLIND_SAVES = 7 };

/* Only a look on every tick sees a write that a later tick undoes. */
static bool lent_plane_needs_copy(rt_world *world, uint32_t index, const uint8_t *copy) {
    rt_plane *plane = &world->planes[index];
    if (plane->listed) return true;
    if (plane->blind_saves > 0) {
        plane->blind_saves--;
        return true;
    }
    if (!plane_differs(world, index, copy)) return false;
    plane->blind_saves = BLIND_SAVES;
    return true;
}

static void mark_groups_saved(rt_world *world) {
    const rt_group *end = world->groups + world->group_count;
    for (rt_group *group = world->groups; group < end; group++) group->touched = false;
}

static void save_frame(rt_world *world, bool first) {
    uint8_t **frame = frame_at(world, *world->tick);
    rt_plane *planes = world->planes;
    const uint32_t plane_count = world->first_layer_plane;
    /* The boundary marks the extents if any group was touched. If not, no plane need look its group up. */
    const bool structural = first || planes[RT_EXTENTS_PLANE].written;
    if (!first) memcpy(frame, frame_at(world, world->history->newest_tick), plane_count * sizeof *frame);
    for (uint32_t index = 0; index < plane_count; index++) {
        rt_plane *plane = &planes[index];
        if (!(plane->lent | plane->written | structural)) continue;
        if (first || rt_plane_edited(world, plane) ||
            (plane->lent && lent_plane_needs_copy(world, index, frame[index])))
            frame[index] = save_plane(world, index);
        plane->written = false;
    }
    for (uint32_t plane = plane_count; plane < world->plane_count; plane++)
        frame[plane] = rt_layer_at(world, plane)->shadow;
    world->history->newest_tick = *world->tick;
    rt_layers_open_log(world);
    if (structural) mark_groups_saved(world);
}

void rt_history_start(rt_world *world) {
    world->history->oldest_tick = *world->tick;
    save_frame(world, true);
}

void rt_history_save(rt_world *world) {
    save_frame(world, false);
}

static void restore_plane(rt_world *world, uint32_t index, rt_image saved) {
    const rt_plane *plane = &world->planes[index];
    for (uint32_t part = 0; part < rt_span_count(world, plane); part++) {
        const rt_span span = rt_plane_span(world, saved, plane, part);
        const size_t bytes_now = rt_plane_span(world, world->live, plane, part).bytes;
        uint8_t *live = world->live[index] + span.offset;
        rt_bytes_copy(live, saved[index] + span.offset, span.bytes);
        if (bytes_now > span.bytes) memset(live + span.bytes, 0, bytes_now - span.bytes);
    }
    if (plane->domain == RT_BITS) world->groups[plane->group].epoch = rt_world_disturb(world);
}

void rt_history_restore(rt_world *world, uint32_t tick) {
    rt_history *history = world->history;
    rt_image saved = frame_at(world, tick);
    rt_image newest = frame_at(world, history->newest_tick);
    rt_layers_restore(world, tick);
    /* Last to first, since the old extents say what to zero in the planes after them. */
    for (uint32_t plane = world->first_layer_plane; plane-- > 0;) {
        const bool same = saved[plane] == newest[plane] && !rt_plane_unsaved(world, &world->planes[plane]);
        if (!same || plane == RT_EXTENTS_PLANE) restore_plane(world, plane, saved);
        world->planes[plane].written = false;
    }
    for (; history->newest_tick > tick; history->newest_tick--) {
        drop_frame(world, frame_at(world, history->newest_tick), frame_at(world, history->newest_tick - 1));
    }
    rt_layers_open_log(world);
    mark_groups_saved(world);
}

void rt_history_drop_before(rt_world *world, uint32_t tick) {
    rt_history *history = world->history;
    for (; history->oldest_tick < tick; history->oldest_tick++) {
        drop_frame(world, frame_at(world, history->oldest_tick), frame_at(world, history->oldest_tick + 1));
    }
}

void rt_history_clear(rt_world *world) {
    rt_history_drop_before(world, world->history->newest_tick);
    drop_frame(world, frame_at(world, world->history->newest_tick), NULL);
}
