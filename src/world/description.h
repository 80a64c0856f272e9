#ifndef RETICK_WORLD_DESCRIPTION_H
#define RETICK_WORLD_DESCRIPTION_H

#include <retick/description.h>
#include <stdbool.h>

bool rt_description_valid(const rt_world_desc *desc);

/* One row of the players plane: a byte that says whether the slot is present, then each held input. */
uint32_t rt_player_row_bytes(const rt_world_desc *desc);

static inline uint32_t rt_first_table(const rt_world_desc *desc) {
    return desc->component_count + desc->singleton_count + desc->player_resource_count;
}

static inline uint32_t rt_first_grid(const rt_world_desc *desc) {
    return rt_first_table(desc) + desc->table_count;
}

static inline uint32_t rt_first_pool(const rt_world_desc *desc) {
    return rt_first_grid(desc) - desc->list_count;
}

static inline uint32_t rt_pool_reserve(const rt_world_desc *desc, uint32_t list) {
    return desc->table_rows[desc->table_count - desc->list_count + list];
}

#endif
