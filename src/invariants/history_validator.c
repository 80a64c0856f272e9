#include "rollback/history.h"
#include "rollback/layers.h"
#include "validate.h"
#include "world/lists.h"
#include "world/values.h"

static uint8_t *copy_at(const rt_world *world, uint32_t tick, uint32_t plane) {
    return rt_history_image(world, tick)[plane];
}

static bool shares_with_last_tick(const rt_world *world, uint32_t tick, uint32_t plane) {
    return tick > world->history->oldest_tick &&
           copy_at(world, tick, plane) == copy_at(world, tick - 1, plane);
}

/* Whether a plane has the same live rows in two images, and the same bytes in them. */
static bool same_plane(const rt_world *world, uint32_t index, rt_image a, rt_image b) {
    const rt_plane *plane = &world->planes[index];
    for (uint32_t part = 0; part < rt_span_count(world, plane); part++) {
        const rt_span span = rt_plane_span(world, a, plane, part);
        if (span.bytes != rt_plane_span(world, b, plane, part).bytes ||
            !rt_bytes_equal(a[index] + span.offset, b[index] + span.offset, span.bytes))
            return false;
    }
    return true;
}

static void validate_frames(const rt_world *world) {
    const rt_history *history = world->history;
    RT_ASSERT(history->oldest_tick <= history->newest_tick);
    RT_ASSERT(history->newest_tick - history->oldest_tick < history->frame_count);
    RT_ASSERT(*world->tick == history->newest_tick + (world->stage == RT_IN_TICK));
    for (uint32_t tick = history->oldest_tick; tick <= history->newest_tick; tick++)
        RT_ASSERT(*(const uint32_t *)copy_at(world, tick, RT_TICK_PLANE) == tick);
}

/* Every copy that was ever taken is either free, once, or held by one unbroken run of ticks. */
static void validate_pool(const rt_world *world, uint32_t plane) {
    const rt_history *history = world->history;
    const uint8_t *copies[RT_MAX_WINDOW_TICKS + 1];
    uint32_t count = 0;
    for (uint32_t tick = history->oldest_tick; tick <= history->newest_tick; tick++) {
        if (!shares_with_last_tick(world, tick, plane)) copies[count++] = copy_at(world, tick, plane);
    }
    for (uint8_t *copy = history->free_copies[plane]; copy != NULL; copy = rt_copy_of(copy)->next_free) {
        RT_ASSERT(count < history->frame_count);
        copies[count++] = copy;
    }

    /* They were taken end to end, so they fill the room below the unused memory exactly. */
    const uint8_t *next_copy = history->unused_copies[plane] + RT_CACHE_LINE_BYTES;
    const size_t stride = rt_padded(rt_plane_capacity(world, plane)) + RT_CACHE_LINE_BYTES;
    uint32_t seen[RT_MAX_WINDOW_TICKS / 32 + 1] = {0};
    for (uint32_t i = 0; i < count; i++) {
        const size_t distance = (size_t)(next_copy - copies[i]);
        RT_ASSERT(distance % stride == 0 && distance / stride - 1 < count);
        const uint32_t place = (uint32_t)(distance / stride - 1);
        RT_ASSERT(!rt_bit(seen, place));
        rt_bit_set(seen, place);
    }
}

static bool may_hold_nan(const rt_world *world, rt_image image, uint32_t plane) {
    for (rt_spans span = rt_plane_spans(world, image, plane); rt_spans_next(&span);) {
        if (rt_values_may_hold_nan(image[plane] + span.offset, world->planes[plane].info.type, span.bytes))
            return true;
    }
    return false;
}

static void validate_digest(rt_world *world, uint32_t tick, uint32_t plane) {
    rt_copy *copy = rt_copy_of(copy_at(world, tick, plane));
    /* Hashing a NaN would overwrite the state buffer, where the caller may be keeping a state. */
    if (!copy->digested || may_hold_nan(world, rt_history_image(world, tick), plane)) return;
    const uint64_t cached = copy->digest;
    copy->digested = false;
    const uint64_t computed = rt_plane_digest(world, tick, plane);
    RT_ASSERT(computed == cached);
}

static bool is_saved(const rt_world *world, uint32_t plane) {
    return same_plane(world, plane, world->live, rt_history_image(world, world->history->newest_tick));
}

/* The extents are marked only at the boundary; until then the touched groups stand for them. */
static bool may_have_changed(const rt_world *world, uint32_t plane) {
    for (uint32_t group = 0; plane == RT_EXTENTS_PLANE && group < world->group_count; group++) {
        if (world->groups[group].touched) return true;
    }
    return world->planes[plane].lent || rt_plane_unsaved(world, &world->planes[plane]);
}

/* The open log has each logged page once, and every write has left its marks. */
static void validate_layer(const rt_paged_layer *paged) {
    const rt_undo_log *open = rt_layer_log(paged, paged->world->history->newest_tick + 1);
    uint32_t logged = 0;
    uint64_t sum = 0;
    for (uint32_t page = 0; page < paged->page_count; page++) {
        const uint32_t offset = page * paged->page_bytes;
        const uint32_t bytes = rt_min(paged->page_bytes, paged->bytes - offset);
        const bool stale = rt_bit(paged->stale, page);
        RT_ASSERT(stale || rt_bytes_equal(paged->live + offset, paged->shadow + offset, bytes));
        RT_ASSERT(stale || rt_bit(paged->undigested, page) ||
                  paged->digests[page] == rt_page_digest(paged, paged->shadow, page));
        logged += rt_bit(paged->logged, page);
        sum += paged->digests[page];
    }
    RT_ASSERT(logged == open->count && sum == paged->digest);
    for (uint32_t i = 0; i < open->count; i++) RT_ASSERT(rt_bit(paged->logged, open->pages[i]));
}

void rt_validate_history(rt_world *world) {
    if (world->stage == RT_IN_SETUP) return;
    const rt_history *history = world->history;
    validate_frames(world);
    for (uint32_t plane = world->first_layer_plane; plane < world->plane_count; plane++)
        validate_layer(rt_layer_at(world, plane));
    for (uint32_t plane = 0; plane < world->first_layer_plane; plane++) {
        validate_pool(world, plane);
        for (uint32_t tick = history->oldest_tick; tick <= history->newest_tick; tick++) {
            if (shares_with_last_tick(world, tick, plane)) {
                RT_ASSERT(same_plane(world, plane, rt_history_image(world, tick),
                                     rt_history_image(world, tick - 1)));
            } else {
                validate_digest(world, tick, plane);
            }
        }
        /* Or the engine wrote to it and left no mark, and the next save would miss that. */
        RT_ASSERT(may_have_changed(world, plane) || is_saved(world, plane));
    }
}

void rt_validate_saved(const rt_world *world) {
    RT_ASSERT(world->freed_end_row == 0 && world->orphan_count == 0);
    for (uint32_t i = 0; i < world->desc->list_count; i++) RT_ASSERT(!world->lists[i].scattered);
    for (uint32_t group = 0; group < world->group_count; group++) RT_ASSERT(!world->groups[group].touched);
    for (uint32_t plane = world->first_layer_plane; plane < world->plane_count; plane++)
        RT_ASSERT(rt_layer_log(rt_layer_at(world, plane), world->history->newest_tick + 1)->count == 0);
    for (uint32_t plane = 0; plane < world->first_layer_plane; plane++)
        RT_ASSERT(!world->planes[plane].written && is_saved(world, plane));
}
