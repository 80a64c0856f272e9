#ifndef RETICK_PHYSICS2D_WORLD_JOINTS_H
#define RETICK_PHYSICS2D_WORLD_JOINTS_H

/* The joints table. */

#include "physics.h"

/* A joint's two rows. `a` is `RT_NO_ENTITY` for the fixed world. False if one of its bodies has gone. */
bool rt_joint_ends(const rt_physics *physics, uint32_t index, int32_t rows[2]);

/* Reads one end, or the fixed world. */
rt_error rt_joint_body(rt_physics *physics, int32_t row, body *out);

rt_joint_settings rt_joint_settings_at(const rt_physics *physics, uint32_t index);

/* NULL, or what is wrong with them. */
const char *rt_joint_settings_problem(const rt_joint_settings *settings, uint32_t type);

/* The angle between the bodies, within half a turn of the middle of a hinge's limits. */
float rt_joint_angle(const rt_physics *physics, uint32_t index, const body *a, const body *b);

/* Marks a joint for `rt_joints_drop_marked`, and has its bodies wake. */
void rt_joint_mark_gone(rt_physics *physics, uint32_t index);
void rt_joints_drop_marked(rt_physics *physics);

/* Drops the joints whose bodies have gone, and marks the islands that an awake body is jointed to. */
void rt_joints_review(rt_physics *physics);

#endif
