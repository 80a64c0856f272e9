/* Compares a view with what its client has, writes the difference, and brings the baseline up to date. */

#include "baseline.h"
#include "rollback/hash.h"
#include "rollback/layers.h"
#include "world/values.h"

#include <retick/timeline.h>
#include <string.h>

static bool any_bit(const uint32_t *bits, uint32_t words) {
    return rt_bits_find(bits, 0, words * 32, true) < words * 32;
}

/* Leaves the rows in `replicator->list`. */
static uint32_t put_bits(rt_baseline *baseline, const uint32_t *bits, uint32_t words) {
    rt_replicator *replicator = baseline->replicator;
    rt_list_bits(bits, words, &replicator->list);
    rt_put_rows(&baseline->writer, &replicator->list, &replicator->previous_list);
    return replicator->list.count;
}

/* The marked rows of a plane, as the client numbers them. */
__attribute__((noinline)) static const uint32_t *marked_there(const rt_baseline *baseline, uint32_t plane) {
    const uint32_t *marked = baseline->planes[plane].marked;
    if (!rt_plane_grouped(&baseline->replicator->world->planes[plane])) return marked;
    return rt_names_translate(&baseline->names, marked, baseline->words, baseline->names.rows);
}

static uint32_t row_here(const rt_baseline *baseline, const rt_plane *plane, uint32_t row_there) {
    return rt_plane_grouped(plane) ? baseline->names.bearers[row_there] : row_there;
}

/* The rows that left, and then the marked ones that came. False if there are none of either. */
__attribute__((noinline)) static bool put_membership(rt_baseline *baseline, uint32_t plane,
                                                     const uint32_t *left, uint32_t *left_count,
                                                     uint32_t *came_count) {
    const uint32_t words = baseline->words;
    if (!any_bit(left, words) && !any_bit(baseline->planes[plane].marked, words)) return false;
    const uint32_t *known_rows = baseline->planes[RT_VERSIONS_PLANE].values;
    rt_put_varint(&baseline->writer, plane);
    *left_count += put_bits(baseline, rt_names_translate(&baseline->names, left, words, known_rows), words);
    *came_count += put_bits(baseline, marked_there(baseline, plane), words);
    return true;
}

static void write_entities(rt_baseline *baseline) {
    rt_replicator *replicator = baseline->replicator;
    const rt_view *view = &replicator->view;
    const rt_names *names = &baseline->names;
    uint32_t *known_rows = baseline->planes[RT_VERSIONS_PLANE].values;
    uint32_t *known = baseline->planes[RT_ALIVE_PLANE].values;
    uint32_t *gone = replicator->other_bits;
    for (uint32_t word = 0; word < baseline->words; word++) {
        const uint32_t same = known[word] & view->visible[word] & ~names->renamed[word];
        gone[word] = known[word] & ~same;
        baseline->planes[RT_ALIVE_PLANE].marked[word] = view->visible[word] & ~same;
        known[word] = view->visible[word];
        names->renamed[word] = 0;
    }
    rt_delta_counts *counts = &baseline->counts;
    if (!put_membership(baseline, RT_ALIVE_PLANE, gone, &counts->despawns, &counts->spawns)) return;
    for (uint32_t i = 0; i < replicator->list.count; i++) {
        const uint32_t row = names->bearers[replicator->list.rows[i]];
        known_rows[row] = names->rows[row];
        rt_put_varint(&baseline->writer, names->versions[row]);
    }
}

static void write_presence(rt_baseline *baseline, uint32_t plane) {
    const rt_replicator *replicator = baseline->replicator;
    const uint32_t *spawned = baseline->planes[RT_ALIVE_PLANE].marked;
    uint32_t *known = baseline->planes[plane].values;
    uint32_t *members = replicator->bits;
    uint32_t *removed = replicator->other_bits;
    rt_view_members(replicator, plane, members);
    for (uint32_t word = 0; word < baseline->words; word++) {
        /* A despawn takes the components with it. */
        const uint32_t kept = known[word] & replicator->view.visible[word] & ~spawned[word];
        removed[word] = kept & ~members[word];
        baseline->planes[plane].marked[word] = members[word] & ~kept;
        known[word] = members[word];
    }
    put_membership(baseline, plane, removed, &baseline->counts.removals, &baseline->counts.additions);
}

static void write_length(rt_baseline *baseline, uint32_t plane) {
    rt_known_plane *known = &baseline->planes[plane];
    const uint32_t length = rt_view_length(baseline->replicator, plane);
    known->kept_length = rt_min(known->length, length);
    if (length == known->length) return;
    known->length = length;
    baseline->counts.changes++;
    rt_put_varint(&baseline->writer, plane);
    rt_put_varint(&baseline->writer, length);
}

static uint8_t *known_cell(const rt_baseline *baseline, uint32_t plane, uint32_t row) {
    const rt_replicator *replicator = baseline->replicator;
    const size_t bytes = rt_cell_bytes(&replicator->world->planes[plane], &replicator->rules[plane]);
    return (uint8_t *)baseline->planes[plane].values + row * bytes;
}

/* Of the `rows` of one word, those whose value the client lacks. It holds the defaults in the `fresh` ones.
 */
static uint32_t find_changes(rt_baseline *baseline, uint32_t index, uint32_t word, uint32_t rows,
                             uint32_t fresh) {
    rt_replicator *replicator = baseline->replicator;
    const rt_plane *plane = &replicator->world->planes[index];
    const rt_plane_rule *rule = &replicator->rules[index];
    const uint32_t bytes = rt_cell_bytes(plane, rule);
    const bool sent_as_stored = rule->extent == RT_WHOLE && !rt_type_is_reference(plane->info.type);
    const uint32_t as_stored = sent_as_stored ? rt_view_audience(replicator, index, word) : 0;
    const uint8_t *stored = replicator->view.image[index] + (size_t)word * 32 * plane->row_bytes;
    uint8_t *known = known_cell(baseline, index, word * 32);
    if ((rows & as_stored & ~fresh) == UINT32_MAX && rt_bytes_equal(stored, known, (size_t)32 * bytes))
        return 0;

    uint32_t changed = 0;
    for (uint32_t rest = rule->condition == RT_INITIAL_ONLY ? fresh : rows; rest != 0; rest &= rest - 1) {
        const uint32_t bit = rt_lowest_bit(rest);
        const size_t at = (size_t)bit * bytes;
        if ((fresh >> bit) & 1) rt_cell_default(plane, rule, known + at);
        if (((as_stored >> bit) & 1) && rt_bytes_equal(stored + at, known + at, bytes)) continue;
        if (!rt_bytes_equal(rt_view_cell(replicator, index, word * 32 + bit), known + at, bytes))
            changed |= 1U << bit;
    }
    return changed;
}

/* Of a field that is not a component's. */
static uint32_t field_rows(const rt_baseline *baseline, const rt_plane *plane) {
    return plane->domain == RT_DENSE ? baseline->planes[plane->length_plane].length : plane->info.row_count;
}

static uint32_t field_words(const rt_baseline *baseline, const rt_plane *plane) {
    return plane->domain == RT_ROWS ? baseline->words : rt_words_for(field_rows(baseline, plane));
}

static uint32_t list_length_in_view(const rt_replicator *replicator, uint32_t index, uint32_t row) {
    const bool shown = (rt_view_audience(replicator, index, row / 32) >> (row % 32)) & 1;
    return shown ? replicator->starts[row + 1] - replicator->starts[row] : 0;
}

__attribute__((noinline)) static void put_elements(rt_baseline *baseline, const rt_list *list, uint32_t row,
                                                   uint32_t count) {
    const rt_run places = {baseline->replicator->starts[row], count};
    for (uint32_t plane = list->length_plane + 1; plane < list->end_plane; plane++)
        rt_view_put_elements(baseline->replicator, &baseline->writer, plane, places);
}

/* `find_changes` for lists. Each is written where the delta has room for it, hashed, and taken back. */
static uint32_t find_changed_lists(rt_baseline *baseline, uint32_t index, uint32_t word, uint32_t rows,
                                   uint32_t fresh) {
    const rt_replicator *replicator = baseline->replicator;
    rt_known_plane *plane = &baseline->planes[index];
    rt_writer *writer = &baseline->writer;
    const uint32_t start = writer->size;
    const uint32_t open = replicator->rules[index].condition == RT_INITIAL_ONLY ? fresh : rows;
    uint32_t changed = 0;
    for (uint32_t rest = rows; rest != 0; rest &= rest - 1) {
        const uint32_t bit = rt_lowest_bit(rest);
        const uint32_t row = word * 32 + bit;
        rt_known_list *known = (rt_known_list *)plane->values + row;
        if ((fresh >> bit) & 1) *known = (rt_known_list){0};
        if ((open >> bit) & 1) {
            const uint32_t count = list_length_in_view(replicator, index, row);
            put_elements(baseline, replicator->world->planes[index].list, row, count);
            const uint64_t digest =
                count == 0 ? 0 : rt_hash_bytes(writer->bytes + start, writer->size - start);
            writer->size = start;
            changed |= (uint32_t)(digest != known->digest || count != known->count) << bit;
            *known = (rt_known_list){digest, count};
        }
        plane->length += known->count;
    }
    return changed;
}

static void mark_field(rt_baseline *baseline, uint32_t index) {
    const rt_plane *plane = &baseline->replicator->world->planes[index];
    const rt_known_plane *presence = &baseline->planes[index - plane->info.field - 1];
    const uint32_t words = field_words(baseline, plane);
    const uint32_t end = field_rows(baseline, plane);
    const uint32_t kept = plane->domain == RT_DENSE      ? presence->kept_length
                          : baseline->tick == RT_NO_BASE ? 0
                                                         : end;
    uint32_t *changed = baseline->planes[index].marked;
    for (uint32_t word = 0; word < words; word++) {
        const bool component = plane->domain == RT_ROWS;
        const uint32_t rows =
            component ? ((const uint32_t *)presence->values)[word] : rt_word_mask(word, 0, end);
        const uint32_t fresh = component                ? presence->marked[word]
                               : kept < (word + 1) * 32 ? rt_word_mask(word, kept, end)
                                                        : 0;
        changed[word] = rows == 0 ? 0
                                  : (plane->list != NULL ? find_changed_lists
                                                         : find_changes)(baseline, index, word, rows, fresh);
    }
}

/* Looks only into the pages whose digests have changed. */
static void mark_layer(rt_baseline *baseline, uint32_t index) {
    enum { PAGE_WORDS = RT_PAGE_CELLS / 32 };
    const rt_world *world = baseline->replicator->world;
    const uint32_t cells = world->planes[index].info.row_count;
    const bool fresh = baseline->tick == RT_NO_BASE;
    rt_paged_layer *paged = rt_layer_at(world, index);
    rt_known_plane *known = &baseline->planes[index];
    rt_layer_digest_at(paged, rt_verified_tick(world));
    memset(known->marked, 0, rt_words_for(cells) * sizeof *known->marked);
    for (uint32_t page = 0; page < paged->page_count; page++) {
        if (!fresh && known->digests[page] == paged->digests[page]) continue;
        known->digests[page] = paged->digests[page];
        const uint32_t end = rt_min((page + 1) * PAGE_WORDS, rt_words_for(cells));
        for (uint32_t word = page * PAGE_WORDS; word < end; word++) {
            const uint32_t rows = rt_word_mask(word, 0, cells);
            known->marked[word] = find_changes(baseline, index, word, rows, fresh ? rows : 0);
        }
    }
}

static void write_field(rt_baseline *baseline, uint32_t index) {
    rt_replicator *replicator = baseline->replicator;
    const rt_plane *plane = &replicator->world->planes[index];
    const rt_plane_rule *rule = &replicator->rules[index];
    const uint32_t words = field_words(baseline, plane);
    (plane->domain == RT_PAGED ? mark_layer : mark_field)(baseline, index);
    if (!any_bit(baseline->planes[index].marked, words)) return;
    const uint32_t *changed = marked_there(baseline, index);
    if (rule->encoding == RT_OPAQUE) {
        memmove(baseline->planes[index].marked, changed, words * sizeof *changed);
        return;
    }

    rt_put_varint(&baseline->writer, index);
    baseline->counts.changes += put_bits(baseline, changed, words);
    for (uint32_t i = 0; i < replicator->list.count; i++) {
        const uint32_t row = row_here(baseline, plane, replicator->list.rows[i]);
        const uint8_t *cell = rt_view_cell(replicator, index, row);
        uint8_t *known = known_cell(baseline, index, row);
        rt_cell_encode(&baseline->writer, plane, rule, cell, known);
        memcpy(known, cell, rt_cell_bytes(plane, rule));
    }
}

static void write_lists(rt_baseline *baseline, uint32_t index) {
    rt_replicator *replicator = baseline->replicator;
    const rt_plane *plane = &replicator->world->planes[index];
    rt_known_plane *known = &baseline->planes[index];
    const uint32_t words = field_words(baseline, plane);
    rt_list_index(plane->list, replicator->view.image, replicator->starts);
    known->length = 0;
    mark_field(baseline, index);
    if (!any_bit(known->marked, words)) return;

    rt_put_varint(&baseline->writer, index);
    rt_put_varint(&baseline->writer, known->length);
    baseline->counts.changes += put_bits(baseline, marked_there(baseline, index), words);
    for (uint32_t i = 0; i < replicator->list.count; i++) {
        const uint32_t row = row_here(baseline, plane, replicator->list.rows[i]);
        const uint32_t count = ((const rt_known_list *)known->values)[row].count;
        rt_put_varint(&baseline->writer, count);
        put_elements(baseline, plane->list, row, count);
    }
}

const rt_delta_counts *rt_delta_begin(rt_baseline *baseline, uint8_t *out, uint32_t capacity) {
    rt_replicator *replicator = baseline->replicator;
    const rt_world *world = replicator->world;
    const uint32_t tick = rt_verified_tick(world);
    baseline->writer.bytes = out;
    baseline->writer.size = 0;
    baseline->writer.capacity = capacity;
    baseline->counts = (rt_delta_counts){0};
    baseline->opaque_plane = baseline->opaque_row = replicator->previous_list.count = 0;
    rt_envelope_begin(&baseline->writer, RT_DELTA_MAGIC, world, tick, baseline->tick);
    write_entities(baseline);
    for (uint32_t plane = 0; plane < world->plane_count; plane++) {
        if (world->planes[plane].info.role == RT_PLANE_PRESENCE) {
            write_presence(baseline, plane);
        } else if (world->planes[plane].info.role == RT_PLANE_LENGTH) {
            write_length(baseline, plane);
        } else if (replicator->rules[plane].encoding != RT_NOT_SENT) {
            (world->planes[plane].list != NULL ? write_lists : write_field)(baseline, plane);
        }
    }
    baseline->counts.events = rt_outbox_write(&baseline->outbox, &baseline->writer, tick);
    baseline->tick = tick;
    return &baseline->counts;
}

const rt_delta_item *rt_delta_next_opaque(rt_baseline *baseline) {
    rt_replicator *replicator = baseline->replicator;
    for (; baseline->opaque_plane < replicator->world->plane_count; baseline->opaque_plane++) {
        const uint32_t index = baseline->opaque_plane;
        const rt_plane *plane = &replicator->world->planes[index];
        const rt_plane_rule *rule = &replicator->rules[index];
        if (rule->encoding != RT_OPAQUE) continue;
        const uint32_t end = field_words(baseline, plane) * 32;
        const uint32_t there = rt_bits_find(baseline->planes[index].marked, baseline->opaque_row, end, true);
        baseline->opaque_row = there < end ? there + 1 : 0;
        if (there >= end) continue;
        const uint32_t row = row_here(baseline, plane, there);
        const uint8_t *cell = rt_view_cell(replicator, index, row);
        memcpy(known_cell(baseline, index, row), cell, rt_cell_bytes(plane, rule));
        baseline->counts.changes++;
        replicator->item =
            (rt_delta_item){index, row, baseline->tick, cell, rt_cell_length(plane, rule, cell)};
        return &replicator->item;
    }
    return NULL;
}

uint8_t *rt_delta_put_opaque(rt_baseline *baseline, uint32_t bytes) {
    rt_put_varint(&baseline->writer, baseline->opaque_plane);
    rt_put_varint(&baseline->writer, baseline->opaque_row - 1);
    rt_put_varint(&baseline->writer, bytes);
    return rt_reserve(&baseline->writer, bytes);
}

uint32_t rt_delta_end(rt_baseline *baseline) {
    rt_envelope_seal(&baseline->writer);
    return baseline->writer.size;
}

void rt_delta_list_spawns(const rt_baseline *baseline, rt_handle *out) {
    rt_replicator *replicator = baseline->replicator;
    const rt_names *names = &baseline->names;
    rt_list_bits(baseline->planes[RT_ALIVE_PLANE].marked, baseline->words, &replicator->list);
    for (uint32_t i = 0; i < replicator->list.count; i++) {
        const uint32_t row = replicator->list.rows[i];
        *out++ = rt_handle_at(replicator->world, names->rows[row], names->versions[row]);
        *out++ = rt_handle_at(replicator->world, row, names->bearer_versions[row]);
    }
}
