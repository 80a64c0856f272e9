#include "arena.h"
#include "values.h"

#include <retick/components.h>
#include <retick/references.h>
#include <retick/relations.h>

rt_relation *rt_relation_create(rt_world *world, uint32_t component, uint32_t field) {
    if (component >= world->component_count || field >= world->desc->records[component].field_count)
        return NULL;
    const rt_field_desc *link = &world->desc->records[component].fields[field];
    if (!rt_type_is_reference(link->type) || link->length != 1) return NULL;

    const size_t rows = world->row_count;
    rt_relation *relation = rt_scratch_alloc(world, sizeof *relation);
    int32_t *lists = rt_scratch_alloc(world, (uint32_t)((2 + 1 + 3) * rows * sizeof *lists));
    if (relation == NULL || lists == NULL) return NULL;
    *relation = (rt_relation){.pairs = lists,
                              .unmatched = lists + 2 * rows,
                              .conflicts = lists + 3 * rows,
                              .component = component,
                              .field = field};
    return relation;
}

static void classify(const rt_world *world, rt_relation *relation, int32_t holder) {
    const int32_t target = rt_reference_get(world, relation->component, relation->field, holder, 0);
    if (!rt_component_has(world, target, relation->component)) {
        relation->unmatched[relation->unmatched_count++] = holder;
        return;
    }
    const int32_t answer = rt_reference_get(world, relation->component, relation->field, target, 0);
    if (answer != holder) {
        int32_t *conflict = relation->conflicts + (size_t)3 * relation->conflict_count++;
        conflict[0] = holder;
        conflict[1] = target;
        conflict[2] = answer;
    } else if (holder <= target) {
        int32_t *pair = relation->pairs + (size_t)2 * relation->pair_count++;
        pair[0] = holder;
        pair[1] = target;
    }
}

void rt_relation_build(const rt_world *world, rt_relation *relation) {
    const uint32_t group = RT_COMPONENT_GROUPS + relation->component;
    const uint32_t words = rt_words_for(rt_group_end_row(world, world->live, group));
    relation->pair_count = relation->unmatched_count = relation->conflict_count = 0;
    for (uint32_t word = 0; word < words; word++) {
        for (uint32_t bits = world->groups[group].members[word]; bits != 0; bits &= bits - 1) {
            classify(world, relation, (int32_t)(word * 32 + rt_lowest_bit(bits)));
        }
    }
}
