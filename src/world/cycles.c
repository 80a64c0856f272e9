#include "lists.h"
#include "ownership.h"

#include <string.h>

/* Kahn's algorithm: peel away each entity that no remaining entity owns. Only cycles keep any back. */
typedef struct peeling {
    const rt_world *world;
    uint32_t *owners_left;
    uint32_t *stack;
    uint32_t stack_count;
} peeling;

static void count_owner(void *context, rt_handle handle) {
    peeling *peel = context;
    peel->owners_left[rt_entity_resolve(peel->world, handle)]++;
}

static void peel_column(peeling *peel, uint32_t plane, uint32_t row) {
    const rt_handle *handles = (const rt_handle *)rt_cell(peel->world, plane, row);
    for (uint32_t i = 0; i < peel->world->planes[plane].info.length; i++) {
        const int32_t target = rt_entity_resolve(peel->world, handles[i]);
        if (target != RT_NO_ENTITY && --peel->owners_left[target] == 0)
            peel->stack[peel->stack_count++] = (uint32_t)target;
    }
}

static void peel_list(peeling *peel, rt_list *list, int32_t row) {
    for (uint32_t plane = list->length_plane + 1; plane < list->end_plane; plane++) {
        if (peel->world->planes[plane].info.type != RT_OWNED) continue;
        for (int32_t i = 0; i < rt_list_length(list, row); i++)
            peel_column(peel, plane, (uint32_t)rt_list_place(list, row, i));
    }
}

static void peel_entity(peeling *peel, uint32_t row) {
    const rt_world *world = peel->world;
    for (rt_list *list = world->lists; list < world->lists + world->desc->list_count; list++) {
        if (rt_list_of_entities(list)) peel_list(peel, list, (int32_t)row);
    }
    for (uint32_t index = RT_COMPONENT_GROUPS; index < world->group_count; index++) {
        const rt_group *group = &world->groups[index];
        if (!group->owns || !rt_bit(group->members, row)) continue;
        for (uint32_t plane = group->first_column; plane < group->first_column + group->column_count;
             plane++) {
            if (world->planes[plane].info.type == RT_OWNED) peel_column(peel, plane, row);
        }
    }
}

uint32_t rt_ownership_cycles(rt_world *world, int32_t *out) {
    if (rt_group_end_row(world, world->live, RT_STRONG_GROUP) == 0) return 0;
    const uint32_t end = rt_group_end_row(world, world->live, RT_ALIVE_GROUP);
    peeling peel = {.world = world, .owners_left = world->work, .stack = world->work + world->row_count};
    memset(peel.owners_left, 0, end * sizeof *peel.owners_left);
    rt_ownership_visit(world, true, count_owner, &peel);

    for (uint32_t row = 0; row < end; row++) {
        if (rt_bit(world->alive, row) && peel.owners_left[row] == 0) peel.stack[peel.stack_count++] = row;
    }
    while (peel.stack_count > 0) peel_entity(&peel, peel.stack[--peel.stack_count]);

    uint32_t count = 0;
    for (uint32_t row = 0; row < end; row++) {
        if (peel.owners_left[row] > 0) out[count++] = (int32_t)row;
    }
    return count;
}
