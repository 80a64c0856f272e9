#include "layers.h"

#include "hash.h"
#include "history.h"
#include "world/description.h"
#include "world/values.h"

/* The arrays of a layer and of each of its logs, and their sizes. */
#define LAYER_ARRAYS(X, pages, page_bytes, frames)        \
    X(shadow, (pages) * (page_bytes))                     \
    X(logs, (frames) * sizeof(rt_undo_log))               \
    X(logged, rt_words_for(pages) * sizeof(uint32_t))     \
    X(stale, rt_words_for(pages) * sizeof(uint32_t))      \
    X(undigested, rt_words_for(pages) * sizeof(uint32_t)) \
    X(digests, (pages) * sizeof(uint64_t))

uint64_t rt_layers_bytes(const rt_world_desc *desc) {
    const uint32_t frames = rt_frame_count(desc);
    uint64_t bytes = 0;
    for (uint32_t grid = 0; grid < desc->grid_count; grid++) {
        const rt_record_desc *record = &desc->records[rt_first_grid(desc) + grid];
        const uint32_t pages = rt_pages_for(desc->grids[grid].width * desc->grids[grid].height);
        for (uint32_t field = 0; field < record->field_count; field++) {
            const uint64_t page_bytes = (uint64_t)RT_PAGE_CELLS * rt_type_bytes(record->fields[field].type);
#define MEASURE(array, array_bytes) bytes += rt_padded(array_bytes);
            LAYER_ARRAYS(MEASURE, pages, page_bytes, frames)
            bytes += rt_padded(sizeof(rt_paged_layer));
            bytes += frames * (pages * page_bytes + rt_padded(pages * sizeof(uint32_t)));
        }
    }
    return bytes;
}

static void create_layer(rt_world *world, uint32_t index) {
    const rt_plane *plane = &world->planes[index];
    const rt_grid_desc *grid = &world->desc->grids[plane->info.record - rt_first_grid(world->desc)];
    const uint32_t frames = rt_frame_count(world->desc);
    const uint32_t pages = rt_pages_for(plane->info.row_count);
    rt_paged_layer *paged = rt_layer_at(world, index);
    *paged = (rt_paged_layer){
        .layer = {world->live[index], plane->info.type, grid->width, grid->height},
        .world = world,
        .live = world->live[index],
        .bytes = plane->info.row_count * plane->row_bytes,
        .page_bytes = RT_PAGE_CELLS * plane->row_bytes,
        .page_count = pages,
    };
#define ALLOCATE(array, array_bytes) paged->array = rt_scratch_alloc(world, (uint32_t)(array_bytes));
    LAYER_ARRAYS(ALLOCATE, pages, paged->page_bytes, frames)
    for (rt_undo_log *log = paged->logs; log < paged->logs + frames; log++) {
        log->pages = rt_scratch_alloc(world, pages * (uint32_t)sizeof *log->pages);
        log->bytes = rt_scratch_alloc(world, pages * paged->page_bytes);
    }
    rt_bits_fill(paged->stale, (rt_run){0, pages}, true);
}

void rt_layers_create(rt_world *world) {
    const uint32_t count = world->plane_count - world->first_layer_plane;
    world->layers = rt_scratch_alloc(world, count * (uint32_t)sizeof *world->layers);
    for (uint32_t plane = world->first_layer_plane; plane < world->plane_count; plane++)
        create_layer(world, plane);
}

rt_layer *rt_layer_of(rt_world *world, uint32_t record, uint32_t field) {
    if (record < rt_first_grid(world->desc) || rt_column(world, record, field) == NULL) return NULL;
    return &rt_layer_at(world, world->first_field_plane[record] + field)->layer;
}

rt_undo_log *rt_layer_log(const rt_paged_layer *paged, uint32_t tick) {
    return &paged->logs[tick % paged->world->history->frame_count];
}

static size_t page_offset(const rt_paged_layer *paged, uint32_t page) {
    return (size_t)page * paged->page_bytes;
}

/* The last page may be short. */
static uint32_t page_size(const rt_paged_layer *paged, uint32_t page) {
    return rt_min(paged->page_bytes, paged->bytes - page * paged->page_bytes);
}

static void log_page(rt_paged_layer *paged, uint32_t page) {
    rt_history *history = paged->world->history;
    rt_undo_log *log = rt_layer_log(paged, history->newest_tick + 1);
    memcpy(log->bytes + page_offset(paged, log->count), paged->live + page_offset(paged, page),
           page_size(paged, page));
    log->pages[log->count++] = page;
    rt_bit_set(paged->logged, page);
    if (log->count <= log->most_count) return;
    log->most_count = log->count;
    history->bytes_touched += paged->page_bytes;
}

__attribute__((noinline)) void *rt_layer_edit(rt_layer *layer, uint32_t first_cell, uint32_t count) {
    rt_paged_layer *paged = (rt_paged_layer *)layer;
    const uint32_t cells = layer->width * layer->height;
    if (first_cell > cells || count > cells - first_cell) return NULL;
    for (uint32_t page = first_cell / RT_PAGE_CELLS; page < rt_pages_for(first_cell + count); page++) {
        rt_bit_set(paged->stale, page);
        if (!rt_bit(paged->logged, page) && paged->world->stage != RT_IN_SETUP) log_page(paged, page);
    }
    return paged->live + (size_t)first_cell * rt_type_bytes(layer->type);
}

__attribute__((noinline)) uint8_t *rt_plane_edit(rt_world *world, uint32_t plane, rt_run rows) {
    if (plane >= world->first_layer_plane)
        return rt_layer_edit(&rt_layer_at(world, plane)->layer, rows.first, rows.count);
    world->planes[plane].written = true;
    return rt_cell(world, plane, rows.first);
}

void rt_layers_open_log(rt_world *world) {
    for (uint32_t plane = world->first_layer_plane; plane < world->plane_count; plane++) {
        rt_paged_layer *paged = rt_layer_at(world, plane);
        memset(paged->logged, 0, rt_words_for(paged->page_count) * sizeof *paged->logged);
        rt_layer_log(paged, world->history->newest_tick + 1)->count = 0;
    }
}

/* Takes `cells` from the arena's state back to a tick's. */
__attribute__((noinline)) static void undo(rt_paged_layer *paged, uint8_t *cells, uint32_t tick) {
    for (uint32_t undone = paged->world->history->newest_tick + 1; undone > tick; undone--) {
        const rt_undo_log *log = rt_layer_log(paged, undone);
        for (uint32_t i = 0; i < log->count; i++) {
            const uint32_t page = log->pages[i];
            memcpy(cells + page_offset(paged, page), log->bytes + page_offset(paged, i),
                   page_size(paged, page));
            rt_bit_set(paged->stale, page);
            if (cells == paged->shadow) rt_bit_set(paged->undigested, page);
        }
    }
}

void rt_layers_restore(rt_world *world, uint32_t tick) {
    for (uint32_t plane = world->first_layer_plane; plane < world->plane_count; plane++)
        undo(rt_layer_at(world, plane), world->live[plane], tick);
}

__attribute__((noinline)) void rt_layer_seek(rt_paged_layer *paged, uint32_t tick) {
    for (uint32_t word = 0; word < rt_words_for(paged->page_count); word++) {
        paged->undigested[word] |= paged->stale[word];
        for (uint32_t *rest = &paged->stale[word]; *rest != 0; *rest &= *rest - 1) {
            const uint32_t page = word * 32 + rt_lowest_bit(*rest);
            const size_t offset = page_offset(paged, page);
            memcpy(paged->shadow + offset, paged->live + offset, page_size(paged, page));
        }
    }
    if (tick != RT_LIVE) undo(paged, paged->shadow, tick);
}

/* It covers the page's number, so that the sum of them all changes when two pages change places. */
uint64_t rt_page_digest(const rt_paged_layer *paged, const uint8_t *cells, uint32_t page) {
    uint64_t numbered[1 + RT_PAGE_CELLS];
    const uint32_t bytes = page_size(paged, page);
    numbered[0] = page;
    memcpy(numbered + 1, cells + page_offset(paged, page), bytes);
    rt_values_canonicalise((uint8_t *)(numbered + 1), paged->layer.type, bytes);
    return rt_hash_bytes(numbered, sizeof *numbered + bytes);
}

__attribute__((noinline)) void rt_layer_digest_at(rt_paged_layer *paged, uint32_t tick) {
    rt_layer_seek(paged, tick);
    for (uint32_t word = 0; word < rt_words_for(paged->page_count); word++) {
        for (uint32_t *rest = &paged->undigested[word]; *rest != 0; *rest &= *rest - 1) {
            const uint32_t page = word * 32 + rt_lowest_bit(*rest);
            const uint64_t digest = rt_page_digest(paged, paged->shadow, page);
            paged->digest += digest - paged->digests[page];
            paged->digests[page] = digest;
        }
    }
}

uint64_t rt_layer_digest(rt_layer *layer) {
    rt_layer_digest_at((rt_paged_layer *)layer, RT_LIVE);
    return ((rt_paged_layer *)layer)->digest;
}

const uint64_t *rt_layer_page_digests(rt_layer *layer) {
    rt_layer_digest(layer);
    return ((rt_paged_layer *)layer)->digests;
}
