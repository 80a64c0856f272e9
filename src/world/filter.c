#include "arena.h"

#include <retick/filter.h>

typedef struct term {
    const uint32_t *members;
    uint32_t flip; /* All ones for an excluded component. */
    uint32_t group;
    uint32_t epoch; /* The group's, when the rows were found. */
} term;

struct rt_filter {
    rt_rows rows;
    int32_t *entities;
    uint32_t revision, listed_revision;
    uint32_t term_count;
    term terms[];
};

static void add_term(const rt_world *world, rt_filter *filter, uint32_t group, bool excluded) {
    filter->terms[filter->term_count++] =
        (term){world->groups[group].members, excluded ? UINT32_MAX : 0, group, UINT32_MAX};
}

rt_filter *rt_filter_create(rt_world *world, const uint32_t *terms, uint32_t include_count,
                            uint32_t exclude_count) {
    if (include_count > RT_MAX_COMPONENTS || exclude_count > RT_MAX_COMPONENTS) return NULL;
    const uint32_t term_count = include_count + exclude_count;
    for (uint32_t i = 0; i < term_count; i++) {
        if (terms[i] >= world->component_count) return NULL;
    }
    rt_filter *filter = rt_scratch_alloc(world, (uint32_t)(sizeof *filter + (term_count + 1) * sizeof(term)));
    rt_run *runs = rt_scratch_alloc(world, rt_runs_bytes(world->row_count));
    int32_t *entities = rt_scratch_alloc(world, world->row_count * (uint32_t)sizeof *entities);
    if (filter == NULL || runs == NULL || entities == NULL) return NULL;

    filter->rows.runs = runs;
    filter->entities = entities;
    /* Only the living have components, so any included one implies this term. */
    if (include_count == 0) add_term(world, filter, RT_ALIVE_GROUP, false);
    for (uint32_t i = 0; i < term_count; i++)
        add_term(world, filter, RT_COMPONENT_GROUPS + terms[i], i >= include_count);
    return filter;
}

static uint32_t matching_bits(const rt_filter *filter, uint32_t word) {
    uint32_t bits = UINT32_MAX;
    for (uint32_t i = 0; i < filter->term_count; i++)
        bits &= filter->terms[i].members[word] ^ filter->terms[i].flip;
    return bits;
}

static void append_word(rt_rows *rows, uint32_t word, uint32_t bits) {
    while (bits != 0) {
        const uint32_t start = rt_lowest_bit(bits);
        /* Adding its lowest bit carries through the first run, and lands just past it. */
        const uint32_t carried = bits + (1U << start);
        const uint32_t end = carried == 0 ? 32 : rt_lowest_bit(carried);
        rt_rows_append(rows, (rt_run){word * 32 + start, end - start});
        bits &= carried;
    }
}

static void find_rows(const rt_world *world, rt_filter *filter) {
    rt_rows rows = {.runs = filter->rows.runs};
    for (uint32_t shard = 0; shard < world->shard_count; shard++) {
        const uint32_t first = world->shard_first_row[shard];
        uint32_t end = UINT32_MAX;
        for (uint32_t i = 0; i < filter->term_count && filter->terms[i].flip == 0; i++) {
            end = rt_min(end, rt_run_end(rt_extent(world, world->live, filter->terms[i].group, shard)));
        }
        for (uint32_t word = first / 32; word < rt_words_for(end); word++) {
            append_word(&rows, word, matching_bits(filter, word) & rt_word_mask(word, first, end));
        }
    }
    filter->rows = rows;
}

uint32_t rt_filter_revision(rt_world *world, rt_filter *filter) {
    bool stale = false;
    for (uint32_t i = 0; i < filter->term_count; i++) {
        const uint32_t epoch = world->groups[filter->terms[i].group].epoch;
        stale |= filter->terms[i].epoch != epoch;
        filter->terms[i].epoch = epoch;
    }
    if (stale) {
        find_rows(world, filter);
        filter->revision = (filter->revision + 1) & RT_COUNTER_MASK;
    }
    return filter->revision;
}

const rt_rows *rt_filter_rows(rt_world *world, rt_filter *filter) {
    rt_filter_revision(world, filter);
    return &filter->rows;
}

const int32_t *rt_filter_entities(rt_world *world, rt_filter *filter) {
    if (rt_filter_revision(world, filter) != filter->listed_revision)
        rt_rows_list(&filter->rows, filter->entities);
    filter->listed_revision = filter->revision;
    return filter->entities;
}

bool rt_filter_matches(const rt_world *world, const rt_filter *filter, int32_t entity) {
    const uint32_t row = (uint32_t)entity;
    return row < world->row_count && ((matching_bits(filter, row / 32) >> (row % 32)) & 1);
}

uint32_t *rt_loop_cursor(rt_world *world) {
    return &world->loop_cursor;
}
