#include "description.h"

#include <stddef.h>

enum {
    MAX_RECORDS = 8 * RT_MAX_COMPONENTS,
    MAX_INPUT_CAPACITY = 1 << 20,
    MAX_SIGNAL_BYTES_PER_TICK = 1 << 24
};

uint32_t rt_record_bytes(const rt_record_desc *record) {
    uint32_t bytes = 0;
    for (uint32_t i = 0; i < record->field_count; i++) {
        bytes += rt_type_bytes(record->fields[i].type) * record->fields[i].length;
    }
    return bytes;
}

uint32_t rt_player_row_bytes(const rt_world_desc *desc) {
    uint32_t bytes = 1;
    for (uint32_t type = 0; type < desc->input_count; type++) {
        if (desc->inputs[type].flags & RT_RECORD_HELD) bytes += rt_record_bytes(&desc->inputs[type]);
    }
    return bytes;
}

static bool within(uint64_t value, uint64_t lowest, uint64_t highest) {
    return value >= lowest && value <= highest;
}

static bool record_valid(const rt_record_desc *record) {
    if (record->field_count > RT_MAX_FIELDS_PER_RECORD) return false;
    for (uint32_t i = 0; i < record->field_count; i++) {
        const rt_field_desc *field = &record->fields[i];
        if (field->type > RT_OWNED || !within(field->length, 1, RT_MAX_ARRAY_LENGTH)) return false;
    }
    return true;
}

static bool grid_valid(const rt_grid_desc *grid, const rt_record_desc *record) {
    for (uint32_t i = 0; i < record->field_count; i++) {
        if (record->fields[i].length != 1 || record->fields[i].type >= RT_ENTITY) return false;
    }
    return within((uint64_t)grid->width * grid->height, 1, RT_MAX_ROWS);
}

static bool list_valid(const rt_world_desc *desc, uint32_t index) {
    const rt_list_desc *list = &desc->lists[index];
    if (list->record >= rt_first_table(desc) || list->field >= desc->records[list->record].field_count)
        return false;
    if (index > 0 &&
        (list[-1].record == list->record ? list[-1].field >= list->field : list[-1].record > list->record))
        return false;
    const rt_record_desc *pool = &desc->records[rt_first_pool(desc) + index];
    for (uint32_t i = 0; i < pool->field_count; i++) {
        if (pool->fields[i].length != 1 || pool->fields[i].defaults != NULL) return false;
    }
    const rt_field_desc *count = &desc->records[list->record].fields[list->field];
    return pool->field_count > 0 && count->type == RT_UINT32 && count->length == 1 && count->defaults == NULL;
}

static bool schema_valid(const rt_world_desc *desc) {
    const uint64_t records = (uint64_t)desc->component_count + desc->singleton_count +
                             desc->player_resource_count + desc->table_count + desc->grid_count;
    if (desc->component_count > RT_MAX_COMPONENTS || records > MAX_RECORDS) return false;
    if (desc->input_count > RT_MAX_INPUT_TYPES || desc->list_count > desc->table_count) return false;
    for (uint32_t i = 0; i < records; i++) {
        if (!record_valid(&desc->records[i])) return false;
    }
    for (uint32_t i = 0; i < desc->table_count; i++) {
        if (!within(desc->table_rows[i], 1, RT_MAX_ROWS)) return false;
    }
    for (uint32_t i = 0; i < desc->list_count; i++) {
        if (!list_valid(desc, i)) return false;
    }
    for (uint32_t i = 0; i < desc->grid_count; i++) {
        if (!grid_valid(&desc->grids[i], &desc->records[rt_first_grid(desc) + i])) return false;
    }
    for (uint32_t i = 0; i < desc->input_count; i++) {
        const rt_record_desc *input = &desc->inputs[i];
        const uint32_t most = input->flags & RT_RECORD_HELD ? RT_MAX_PAYLOAD_BYTES : RT_MAX_INPUT_BYTES;
        if (!record_valid(input) || rt_record_bytes(input) > most) return false;
    }
    return true;
}

static bool shards_valid(const rt_world_desc *desc) {
    if (!within(desc->shard_count, 1, RT_MAX_SHARDS)) return false;
    uint64_t rows = 0;
    for (uint32_t shard = 0; shard < desc->shard_count; shard++) {
        if (desc->shard_rows[shard] == 0) return false;
        rows += desc->shard_rows[shard];
    }
    return rows <= RT_MAX_ROWS;
}

bool rt_description_valid(const rt_world_desc *desc) {
    return schema_valid(desc) && shards_valid(desc) && within(desc->max_players, 1, RT_MAX_PLAYERS) &&
           within(desc->window_ticks, 1, RT_MAX_WINDOW_TICKS) &&
           within(desc->input_capacity, 1, MAX_INPUT_CAPACITY) &&
           desc->signal_bytes_per_tick <= MAX_SIGNAL_BYTES_PER_TICK;
}
