#include "models.h"

#include "rollback/hash.h"

#include <string.h>

/* A table this short is not worth sweeping. */
enum { UNSWEPT_WORDS = 2048 };

static const model NO_SHAPES = {.thickness = INFINITY};

void rt_shape2d_init(rt_shape2d *shape, const rt_vec2 *points, uint32_t point_count, float radius) {
    *shape = (rt_shape2d){.point_count = point_count,
                          .radius = radius,
                          .density = 1,
                          .friction = 0.6F,
                          .layer = 1,
                          .mask = UINT32_MAX,
                          .points = points};
}

static bool is_near(vec2 point) {
    return within(point.x, -RT_FARTHEST, RT_FARTHEST) && within(point.y, -RT_FARTHEST, RT_FARTHEST);
}

static const char *material_problem(const rt_shape2d *shape) {
    if (!within(shape->radius, 0, RT_FARTHEST)) return "its radius must be from 0 to 1,000,000";
    if (!within(shape->density, 0, RT_FARTHEST)) return "its density must be from 0 to 1,000,000";
    if (!within(shape->friction, 0, 1000)) return "its friction must be from 0 to 1,000";
    if (!within(shape->restitution, 0, 2)) return "its restitution must be from 0 to 2";
    if (!within(shape->surface_speed, -RT_FARTHEST, RT_FARTHEST))
        return "its surfaceSpeed must be within 1,000,000 of 0";
    if (!is_near(shape->pose.position) || !is_near((vec2){shape->pose.rotation, 0}))
        return "its x, y and rotation must be within 1,000,000 of 0";
    return is_near(shape->up) ? NULL : "its oneWay direction must be finite";
}

static bool coincide(vec2 a, vec2 b) {
    return length_of(sub(a, b)) < 1e-6F;
}

static vec2 point_on_body(const rt_shape2d *shape, uint32_t index) {
    return add(shape->pose.position, turned(shape->points[index], turn_of(shape->pose.rotation)));
}

static const char *make_path(part *out, vec2 *path) {
    const rt_shape2d *shape = &out->shape;
    if (shape->radius != 0) return "a chain has no radius";
    uint32_t length = 0;
    for (uint32_t i = 0; i < shape->point_count; i++) {
        path[length] = point_on_body(shape, i);
        length += length == 0 || !coincide(path[length], path[length - 1]);
    }
    while (shape->form == RT_FORM_LOOP && length > 1 && coincide(path[0], path[length - 1])) length--;
    out->path = path;
    out->path_length = length;
    out->thickness = RT_FARTHEST;
    for (uint32_t i = 1; i < length; i++)
        out->thickness = smaller(out->thickness, length_of(sub(path[i], path[i - 1])) / 2);
    if (shape->form == RT_FORM_LOOP) return length < 3 ? "a loop needs 3 points that differ" : NULL;
    return length < 2 ? "a chain needs 2 points that differ" : NULL;
}

const char *rt_part_make(part *out, const rt_shape2d *shape, vec2 *path) {
    *out = (part){.shape = *shape};
    const char *problem = material_problem(shape);
    if (problem != NULL) return problem;
    if (shape->form > RT_FORM_LOOP) return "its form is unknown";
    if (shape->point_count > RT_MAX_CHAIN_POINTS) return "a chain has at most 4,096 points";
    for (uint32_t i = 0; i < shape->point_count; i++) {
        if (!is_near(shape->points[i])) return "its points must be numbers within 1,000,000 of 0";
    }
    if (shape->form != RT_FORM_CONVEX) return make_path(out, path);
    vec2 points[RT_MAX_POLYGON_POINTS];
    for (uint32_t i = 0; i < rt_min(shape->point_count, RT_MAX_POLYGON_POINTS); i++)
        points[i] = point_on_body(shape, i);
    problem = rt_hull_make(&out->hull, points, shape->point_count, shape->radius);
    if (problem == NULL) out->thickness = rt_hull_thickness(&out->hull);
    return problem;
}

static float part_reach(const part *of, vec2 from) {
    if (of->shape.form == RT_FORM_CONVEX) return rt_hull_reach(&of->hull, from);
    float reach = 0;
    for (uint32_t i = 0; i < of->path_length; i++) reach = larger(reach, length_of(sub(of->path[i], from)));
    return reach;
}

static void measure(model *out) {
    moments sum = {0};
    const part *end = out->parts + out->part_count;
    for (const part *each = out->parts; each < end; each++) {
        out->proxy_count += rt_part_proxy_count(each);
        out->has_sensor |= each->shape.sensor != 0;
        out->has_one_way |= each->shape.one_way != 0;
        out->thickness = smaller(out->thickness, each->thickness);
        if (each->shape.form != RT_FORM_CONVEX || each->shape.sensor) continue;
        const moments own = rt_hull_moments(&each->hull);
        const double density = each->shape.density;
        sum = (moments){sum.area + density * own.area, sum.x + density * own.x, sum.y + density * own.y,
                        sum.polar + density * own.polar};
    }
    if (sum.area > 1e-30) {
        const double x = sum.x / sum.area;
        const double y = sum.y / sum.area;
        out->mass = (float)sum.area;
        out->centre = (vec2){(float)x, (float)y};
        out->gyration = (float)(sum.polar / sum.area - x * x - y * y);
    }
    for (const part *each = out->parts; each < end; each++)
        out->reach = larger(out->reach, part_reach(each, out->centre));
    /* With no mass it turns as a disc would. The floor is for what rounding leaves of a small shape far away.
     */
    const float squared_reach = out->reach * out->reach;
    out->gyration = out->mass > 0 ? larger(out->gyration, 1e-4F * squared_reach) : squared_reach / 2;
}

static uint32_t *place_of_id(const model_cache *cache, uint32_t id) {
    for (uint32_t probe = id;; probe++) {
        uint32_t *place = &cache->by_id[probe & cache->id_mask];
        if (*place == 0 || cache->models[*place - 1].id == id) return place;
    }
}

const model *rt_model_of(const model_cache *cache, uint32_t id) {
    if (id == 0) return &NO_SHAPES;
    const uint32_t place = *place_of_id(cache, id);
    return place == 0 ? NULL : &cache->models[place - 1];
}

bool rt_models_forget(rt_physics *physics) {
    model_cache *cache = &physics->models;
    const uint32_t shared = rt_min(cache->word_count, *physics->shapes.record.length);
    uint32_t same = memcmp(cache->words, physics->shapes.word, shared * sizeof(uint32_t)) == 0 ? shared : 0;
    while (same < shared && cache->words[same] == physics->shapes.word[same]) same++;
    if (same == cache->word_count) return false;
    /* Newest first, which leaves every probe as it was before the model came. */
    while (cache->word_count > same) {
        const model *last = &cache->models[cache->model_count - 1];
        *place_of_id(cache, last->id) = 0;
        cache->word_count = last->first_word;
        cache->part_count -= last->part_count;
        cache->sensor_count -= last->has_sensor;
        cache->one_way_count -= last->has_one_way;
        cache->model_count--;
    }
    return true;
}

static bool read_model(model_cache *cache, const uint32_t *table, uint32_t length) {
    const uint32_t first = cache->word_count;
    if (length - first < RT_LIST_HEADER_WORDS) return false;
    const uint32_t word_count = table[first + 1];
    if (word_count < RT_LIST_HEADER_WORDS + RT_SMALLEST_SHAPE_WORDS || word_count > length - first)
        return false;
    if (table[first] == 0 || *place_of_id(cache, table[first]) != 0) return false;
    memcpy(cache->words + first, table + first, word_count * sizeof *table);

    part *parts = cache->parts + cache->part_count;
    model read = {.id = table[first],
                  .first_word = first,
                  .word_count = word_count,
                  .parts = parts,
                  .thickness = INFINITY};
    for (uint32_t at = first + RT_LIST_HEADER_WORDS, end = first + word_count; at < end; read.part_count++) {
        if (end - at < RT_SMALLEST_SHAPE_WORDS || read.part_count == RT_MAX_BODY_SHAPES) return false;
        rt_shape2d shape;
        memcpy(&shape, table + at, RT_SHAPE_HEADER_WORDS * sizeof *table);
        at += RT_SHAPE_HEADER_WORDS;
        shape.points = (const vec2 *)(cache->words + at);
        if (shape.point_count > (end - at) / 2 ||
            rt_part_make(&parts[read.part_count], &shape, cache->points + at / 2) != NULL)
            return false;
        at += 2 * shape.point_count;
    }
    measure(&read);
    cache->models[cache->model_count++] = read;
    *place_of_id(cache, read.id) = cache->model_count;
    cache->part_count += read.part_count;
    cache->sensor_count += read.has_sensor;
    cache->one_way_count += read.has_one_way;
    cache->word_count += word_count;
    return true;
}

rt_error rt_models_read(rt_physics *physics) {
    const uint32_t length = *physics->shapes.record.length;
    while (physics->models.word_count < length) {
        if (!read_model(&physics->models, physics->shapes.word, length))
            return rt_physics_fail(physics, RT_ERROR_STATE_DAMAGED, RT_NO_ENTITY,
                                   "PhysicsShapes holds no valid shapes");
    }
    return RT_OK;
}

rt_error rt_models_draft(rt_physics *physics, const rt_shape2d *shapes, uint32_t count) {
    if (count > RT_MAX_BODY_SHAPES)
        return rt_physics_fail(physics, RT_ERROR_BAD_SHAPE, RT_NO_ENTITY, "a body has at most 1,024 shapes");
    uint32_t *draft = physics->models.draft;
    uint32_t length = RT_LIST_HEADER_WORDS;
    for (uint32_t index = 0; index < count; index++) {
        part checked;
        const char *problem = rt_part_make(&checked, &shapes[index], (vec2 *)physics->items);
        if (problem != NULL) {
            physics->problem = (rt_physics_problem){problem, RT_NO_ENTITY, (int32_t)index};
            return RT_ERROR_BAD_SHAPE;
        }
        const uint32_t end = length + RT_SHAPE_HEADER_WORDS + 2 * shapes[index].point_count;
        if (end <= physics->shapes.record.reserve) {
            memcpy(draft + length, &shapes[index], RT_SHAPE_HEADER_WORDS * sizeof *draft);
            memcpy(draft + length + RT_SHAPE_HEADER_WORDS, shapes[index].points,
                   shapes[index].point_count * sizeof(vec2));
        }
        length = end;
    }
    draft[1] = length;
    return length <= physics->shapes.record.reserve
               ? RT_OK
               : rt_physics_resize(physics, &physics->shapes.record, length);
}

bool rt_models_name_draft(model_cache *cache) {
    uint32_t *draft = cache->draft;
    const size_t bytes = (draft[1] - 1) * sizeof *draft;
    for (draft[0] = (uint32_t)rt_hash_bytes(draft + 1, bytes);; draft[0]++) {
        const model *other = rt_model_of(cache, draft[0]);
        if (other == NULL) return false;
        if (other->word_count == draft[1] &&
            memcmp(cache->words + other->first_word + 1, draft + 1, bytes) == 0)
            return true;
    }
}

bool rt_models_sweep(rt_physics *physics) {
    model_cache *cache = &physics->models;
    const uint64_t wanted = cache->word_count + cache->draft[1];
    const uint64_t kept_before = *physics->ledger.shape_words_kept;
    if (wanted <= physics->shapes.record.reserve && wanted <= kept_before + kept_before / 2 + UNSWEPT_WORDS)
        return false;

    const uint32_t end_row =
        rt_group_end_row(physics->world, physics->world->live, RT_COMPONENT_GROUPS + RT_BODY_COMPONENT);
    for (uint32_t row = 0; row < end_row; row++) {
        const uint32_t place =
            physics->body.shapes[row] == 0 ? 0 : *place_of_id(cache, physics->body.shapes[row]);
        if (place > 0) cache->models[place - 1].in_use = true;
    }
    uint32_t *table = EDIT(physics->shapes, word);
    uint32_t kept = 0;
    for (model *each = cache->models; each < cache->models + cache->model_count; each++) {
        if (!each->in_use) continue;
        each->in_use = false;
        memcpy(table + kept, cache->words + each->first_word, each->word_count * sizeof *table);
        kept += each->word_count;
    }
    rt_physics_resize(physics, &physics->shapes.record, kept);
    *EDIT(physics->ledger, shape_words_kept) = kept + cache->draft[1];
    return true;
}
