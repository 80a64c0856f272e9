/*
 * Dijkstra's algorithm, from the goals outwards. A bucket of the queue is as wide as the shortest step, so no
 * cell in it can improve another, and their order does not matter. Each cell tries only its onward moves,
 * which on even ground is usually one.
 */
#include "field.h"

#include <string.h>

/* The dearest step spans 361 buckets. A chunk's first word links it to the next. */
enum { BUCKETS = 512, CHUNK_WORDS = 64, DIRECTION_BITS = 4 };

typedef struct queue {
    uint32_t *words;
    uint32_t free_chunk, unused_chunk;
    uint32_t tops[BUCKETS]; /* The last word that each bucket has filled. */
} queue;

/* Each pair of neighbours makes at most one entry, and a cell has four pairs to its name. */
size_t rt_field_queue_bytes(size_t cell_count) {
    const size_t chunks = (4 * cell_count + RT_NAV_MAX_GOALS) / (CHUNK_WORDS - 1) + BUCKETS + 3;
    return chunks * CHUNK_WORDS * sizeof(uint32_t);
}

static uint32_t add_chunk(queue *q, uint32_t link) {
    uint32_t chunk = q->free_chunk;
    if (chunk != 0)
        q->free_chunk = q->words[chunk];
    else
        chunk = q->unused_chunk += CHUNK_WORDS;
    q->words[chunk] = link;
    return chunk;
}

/* An empty bucket's top is the end of chunk 0, which is never used, so it seems full. */
enum { EMPTY = CHUNK_WORDS - 1 };

static inline void push(queue *q, uint32_t bucket, uint32_t entry) {
    uint32_t top = q->tops[bucket % BUCKETS];
    if (top % CHUNK_WORDS == CHUNK_WORDS - 1) top = add_chunk(q, top);
    q->words[++top] = entry;
    q->tops[bucket % BUCKETS] = top;
}

/* An entry that has since been bettered tries moves from the better cost, which does no harm. */
static inline uint32_t relax(const rt_nav_grid *grid, uint32_t *costs, queue *q, uint32_t entry) {
    const uint32_t index = entry >> DIRECTION_BITS, cost = costs[index];
    const rt_nav_cell cell = grid->cells[index];
    uint32_t pushed = 0;
    for (uint32_t moves = rt_onward_moves(grid, cell, entry % (1 << DIRECTION_BITS)); moves != 0;
         moves &= moves - 1) {
        const uint32_t direction = (uint32_t)__builtin_ctz(moves);
        const uint32_t next = index + (uint32_t)grid->offsets[direction];
        const uint32_t offered = cost + cell.cost * rt_step_length(direction);
        if (offered >= costs[next]) continue;
        costs[next] = offered;
        push(q, offered / RT_STRAIGHT, next << DIRECTION_BITS | direction);
        pushed++;
    }
    return pushed;
}

void rt_field_flood(rt_nav_grid *grid, rt_nav_field *field, const uint32_t *goals, uint32_t goal_count,
                    uint32_t budget) {
    const uint32_t cell_count = grid->width * grid->height;
    uint32_t *costs = memset(field->costs, 0xff, cell_count * sizeof *costs);
    queue q = {.words = grid->workspace};
    for (uint32_t bucket = 0; bucket < BUCKETS; bucket++) q.tops[bucket] = EMPTY;
    for (uint32_t i = 0; i < goal_count; i++) {
        costs[goals[i]] = 0;
        push(&q, 0, goals[i] << DIRECTION_BITS | RT_NO_DIRECTION);
    }
    uint32_t bucket = 0, work = 0, pushed = goal_count;
    for (; work < pushed && work < budget && bucket < RT_NAV_MAX_COST / RT_STRAIGHT; bucket++) {
        for (uint32_t top = q.tops[bucket % BUCKETS]; top != EMPTY;) {
            const uint32_t chunk = top - top % CHUNK_WORDS;
            for (uint32_t word = chunk + 1; word <= top; word++)
                pushed += relax(grid, costs, &q, q.words[word]);
            work += top - chunk;
            top = q.words[chunk];
            q.words[chunk] = q.free_chunk;
            q.free_chunk = chunk;
        }
        q.tops[bucket % BUCKETS] = EMPTY;
    }
    field->complete = true;
    if (work == pushed) return;
    for (uint32_t cell = 0; cell < cell_count; cell++) {
        if (costs[cell] == RT_UNREACHED || costs[cell] < bucket * RT_STRAIGHT) continue;
        costs[cell] = RT_UNREACHED;
        field->complete = false;
    }
}
