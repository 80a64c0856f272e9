#include "tracking.h"

#include "watch.h"

struct rt_cursor {
    rt_changes changes;
    const rt_tracker *tracker;
    uint32_t *seen_tick; /* A system's, in the arena. */
    rt_watch *watch;     /* A view's. */
};

static void stamp(rt_world *world, uint32_t plane, const rt_watch *watch, rt_change change, uint32_t tick) {
    uint32_t *stamps = (uint32_t *)world->live[plane];
    for (uint32_t word = 0; word < watch->word_count; word++) {
        for (uint32_t bits = watch->changes[change][word]; bits != 0; bits &= bits - 1) {
            stamps[word * 32 + rt_lowest_bit(bits)] = tick;
            world->planes[plane].written = true;
        }
    }
}

void rt_trackers_stamp(rt_world *world) {
    for (uint32_t i = 0; i < world->tracker_count; i++) {
        const rt_tracker *tracker = &world->trackers[i];
        rt_watch_update(world, tracker->watch);
        stamp(world, tracker->first_stamp_plane + RT_ADDED, tracker->watch, RT_REMOVED, 0);
        stamp(world, tracker->first_stamp_plane + RT_MODIFIED, tracker->watch, RT_REMOVED, 0);
        for (rt_change change = RT_ADDED; change < RT_CHANGE_KINDS; change++) {
            stamp(world, tracker->first_stamp_plane + change, tracker->watch, change, *world->tick + 1);
        }
    }
}

void rt_trackers_reset(rt_world *world) {
    for (uint32_t i = 0; i < world->tracker_count; i++) rt_watch_update(world, world->trackers[i].watch);
}

static rt_cursor *create_cursor(rt_world *world, uint32_t component) {
    const rt_tracker *tracker = world->trackers;
    const rt_tracker *end = tracker + world->tracker_count;
    while (tracker < end && tracker->component != component) tracker++;
    if (tracker == end) return NULL;

    rt_cursor *cursor = rt_scratch_alloc(world, sizeof *cursor);
    int32_t *rows = rt_scratch_alloc(world, RT_CHANGE_KINDS * world->row_count * (uint32_t)sizeof *rows);
    if (cursor == NULL || rows == NULL) return NULL;
    cursor->tracker = tracker;
    for (size_t change = 0; change < RT_CHANGE_KINDS; change++)
        cursor->changes.rows[change] = rows + change * world->row_count;
    return cursor;
}

rt_cursor *rt_system_cursor_create(rt_world *world, uint32_t component, bool from_now) {
    rt_cursor *cursor = create_cursor(world, component);
    if (cursor == NULL) return NULL;
    cursor->seen_tick = rt_state_alloc(world, sizeof *cursor->seen_tick);
    if (cursor->seen_tick == NULL) return NULL;
    /* What setup builds is stamped with tick 1. */
    *cursor->seen_tick = from_now ? 1 : 0;
    return cursor;
}

rt_cursor *rt_view_cursor_create(rt_world *world, uint32_t component, bool from_now) {
    rt_cursor *cursor = create_cursor(world, component);
    if (cursor == NULL) return NULL;
    cursor->watch = rt_watch_create(world, component);
    if (cursor->watch == NULL) return NULL;
    if (from_now) rt_watch_update(world, cursor->watch);
    return cursor;
}

void rt_view_cursor_reset(rt_world *world, rt_cursor *cursor, bool from_now) {
    if (from_now) {
        rt_watch_update(world, cursor->watch);
    } else {
        rt_watch_forget(world, cursor->watch);
    }
}

static uint32_t list_watched(const rt_watch *watch, rt_change change, int32_t *out) {
    uint32_t count = 0;
    for (uint32_t word = 0; word < watch->word_count; word++) {
        for (uint32_t bits = watch->changes[change][word]; bits != 0; bits &= bits - 1) {
            out[count++] = (int32_t)(word * 32 + rt_lowest_bit(bits));
        }
    }
    return count;
}

static uint32_t list_stamped(const rt_world *world, const rt_cursor *cursor, rt_change change, int32_t *out) {
    const uint32_t *stamps = (const uint32_t *)world->live[cursor->tracker->first_stamp_plane + change];
    const uint32_t *members = world->groups[cursor->tracker->watch->group].members;
    const uint32_t seen_tick = *cursor->seen_tick;
    uint32_t count = 0;
    for (uint32_t shard = 0; shard < world->shard_count; shard++) {
        const rt_run used = rt_extent(world, world->live, RT_USED_GROUP, shard);
        for (uint32_t row = used.first; row < rt_run_end(used); row++) {
            /* An earlier system of this tick may have removed the component; its row must not be handed out.
             */
            if (stamps[row] > seen_tick && (change == RT_REMOVED || rt_bit(members, row)))
                out[count++] = (int32_t)row;
        }
    }
    return count;
}

const rt_changes *rt_cursor_read(rt_world *world, rt_cursor *cursor) {
    rt_changes *changes = &cursor->changes;
    if (cursor->watch != NULL) {
        rt_watch_update(world, cursor->watch);
        for (rt_change change = RT_ADDED; change < RT_CHANGE_KINDS; change++) {
            changes->counts[change] = list_watched(cursor->watch, change, changes->rows[change]);
        }
        return changes;
    }
    if (world->stage == RT_BETWEEN_TICKS) return NULL;
    for (rt_change change = RT_ADDED; change < RT_CHANGE_KINDS; change++) {
        changes->counts[change] = list_stamped(world, cursor, change, changes->rows[change]);
    }
    *cursor->seen_tick = rt_max(*cursor->seen_tick, *world->tick);
    return changes;
}
