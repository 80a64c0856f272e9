/* A client is sent only the shapes of bodies that it has seen, in an order that no other body affects. */

#include "replicator.h"

#include <string.h>

/* An entry begins with its id and its whole size. */
enum { ID, SIZE, HEAD_WORDS };
/* How much a client may keep that it does not need, beyond as much again as it does. */
enum { SPARE_WORDS = 2048 };

/* 0 at the end, or if the entry is damaged. */
static uint32_t size_at(const uint32_t *table, uint32_t length, uint32_t at) {
    if (length - at < HEAD_WORDS) return 0;
    return table[at + SIZE] >= HEAD_WORDS && table[at + SIZE] <= length - at ? table[at + SIZE] : 0;
}

/* Leaves the ids in `replicator->list`, ascending, each once. */
static void list_ids_in_view(rt_replicator *replicator) {
    const uint32_t plane = replicator->desc->shape_id_plane;
    const uint32_t *ids = (const uint32_t *)replicator->view.image[plane];
    rt_row_list *list = &replicator->list;
    rt_view_members(replicator, plane - replicator->world->planes[plane].info.field - 1, replicator->bits);
    for (uint32_t word = 0; word < replicator->view.words; word++)
        replicator->bits[word] &= rt_view_audience(replicator, plane, word);
    rt_list_bits(replicator->bits, replicator->view.words, list);
    /* Neighbours are mostly alike, and need not all be sorted. */
    uint32_t count = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        if (count == 0 || ids[list->rows[i]] != ids[list->rows[count - 1]])
            list->rows[count++] = list->rows[i];
    }
    list->count = count;
    rt_sort_rows(list, ids);
    list->count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t id = ids[list->rows[i]];
        if (list->count == 0 || id != list->rows[list->count - 1]) list->rows[list->count++] = id;
    }
}

/* `ids->count` if it is not there. */
__attribute__((noinline)) static uint32_t index_of(const rt_row_list *ids, uint32_t id) {
    for (uint32_t low = 0, high = ids->count; low < high;) {
        const uint32_t middle = (low + high) / 2;
        if (ids->rows[middle] == id) return middle;
        if (ids->rows[middle] < id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return ids->count;
}

void rt_view_choose_shapes(rt_replicator *replicator, const uint32_t *known, uint32_t known_length) {
    const rt_world *world = replicator->world;
    const uint32_t plane = replicator->desc->shape_words_plane;
    if (plane == 0) return;
    const uint32_t length_plane = world->planes[plane].length_plane;
    const uint32_t *table = (const uint32_t *)replicator->view.image[plane];
    const uint32_t length = rt_length_in(replicator->view.image, length_plane);
    const rt_row_list *ids = &replicator->list;
    list_ids_in_view(replicator);

    /* For each id, one past the place of its entry, or 0 if the table lacks it. */
    uint32_t *places = replicator->starts;
    memset(places, 0, (ids->count + 1) * sizeof *places);
    uint32_t needed = 0;
    for (uint32_t at = 0, size; (size = size_at(table, length, at)) != 0; at += size) {
        const uint32_t index = index_of(ids, table[at + ID]);
        if (index == ids->count) continue;
        places[index] = at + 1;
        needed += size;
    }

    /* What the client has stays in place while it is true and not too much, so that only new entries travel.
     */
    uint32_t *had = replicator->bits;
    memset(had, 0, rt_words_for(ids->count) * sizeof *had);
    uint32_t total = known_length + needed;
    bool keeps = true;
    for (uint32_t at = 0, size; (size = size_at(known, known_length, at)) != 0; at += size) {
        const uint32_t index = index_of(ids, known[at + ID]);
        if (places[index] == 0) continue;
        const uint32_t *entry = table + places[index] - 1;
        keeps &= entry[SIZE] == size && memcmp(entry, known + at, size * sizeof *entry) == 0;
        rt_bit_set(had, index);
        total -= size;
    }
    keeps &= total <= rt_min(2 * needed + SPARE_WORDS, world->planes[plane].info.row_count);

    uint32_t *shown = replicator->shapes + 1;
    uint32_t end = keeps ? known_length : 0;
    if (end > 0) memcpy(shown, known, end * sizeof *shown);
    for (uint32_t index = 0; index < ids->count; index++) {
        if (places[index] == 0 || (keeps && rt_bit(had, index))) continue;
        const uint32_t *entry = table + places[index] - 1;
        memcpy(shown + end, entry, entry[SIZE] * sizeof *entry);
        end += entry[SIZE];
    }
    replicator->shapes[0] = end;
    memcpy((void *)replicator->image, (const void *)replicator->view.image,
           world->plane_count * sizeof(uint8_t *));
    replicator->image[length_plane] = (uint8_t *)replicator->shapes;
    replicator->image[plane] = (uint8_t *)shown;
    replicator->view.image = replicator->image;
}
