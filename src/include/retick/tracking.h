#ifndef RETICK_TRACKING_H
#define RETICK_TRACKING_H

/* What happened to a tracked component since a reader last looked. Each reader has a cursor of its own. */

#include <retick/world.h>

typedef enum rt_change { RT_ADDED, RT_MODIFIED, RT_REMOVED, RT_CHANGE_KINDS } rt_change;

/* Ascending rows. An added row is modified too; a row that changed hands is both removed and added. */
typedef struct rt_changes {
    int32_t *rows[RT_CHANGE_KINDS];
    uint32_t counts[RT_CHANGE_KINDS];
} rt_changes;

typedef struct rt_cursor rt_cursor;

/*
 * A system's cursor is state: it rolls back, and sees a change from the tick after it. Make it during setup.
 * With `from_now` it does not report what setup built. NULL for a component that is not tracked, or when
 * state or scratch is full.
 */
RT_EXPORT rt_cursor *rt_system_cursor_create(rt_world *world, uint32_t component, bool from_now);

/* A view's cursor never rewinds: it reports how the component differs from its last read, whatever the cause.
 */
RT_EXPORT rt_cursor *rt_view_cursor_create(rt_world *world, uint32_t component, bool from_now);

/* Makes a view's cursor as good as new. */
RT_EXPORT void rt_view_cursor_reset(rt_world *world, rt_cursor *cursor, bool from_now);

/* Moves the cursor on. NULL if a system's cursor is read between ticks, which would change the state. */
RT_EXPORT const rt_changes *rt_cursor_read(rt_world *world, rt_cursor *cursor);

#endif
