// The scenarios of ecs_bench_suite on EnTT. Usage: entt SCENARIO [other | pages]
// Each has two forms, of which the faster counts: ranges or single entities, a group or a view, storage or a
// view. `pages` leaves out EnTT's iteration, and loops by hand over the memory of its storage.

#include "timing.h"

#include <algorithm>
#include <entt/entt.hpp>
#include <memory>
#include <utility>
#include <vector>

namespace {

struct Transform {
    float values[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
};
template <int> struct Vector {
    float values[3] = {1, 0, 0};
};
template <int> struct Scalar { float values[1]; };
using Position = Vector<0>;
using Rotation = Vector<1>;
using Velocity = Vector<2>;
using Data = Scalar<KINDS>;

bool other_form, by_pages;
std::unique_ptr<entt::registry> registry = std::make_unique<entt::registry>();
std::vector<entt::entity> entities(ENTITIES);
std::size_t held_at_peak;

template <typename Component> double sum() {
    double total = 0;
    for (const Component &component : registry->storage<Component>()) {
        for (float value : component.values) total += value;
    }
    return total;
}

template <typename... Components> void spawn(int count) {
    if (other_form) {
        for (int i = 0; i < count; i++) {
            entities[i] = registry->create();
            (registry->emplace<Components>(entities[i]), ...);
        }
        return;
    }
    (registry->storage<Components>().reserve(count), ...);
    registry->create(entities.begin(), entities.begin() + count);
    (registry->insert<Components>(entities.begin(), entities.begin() + count), ...);
}

void insert() {
    registry.reset();
    registry = std::make_unique<entt::registry>();
    spawn<Transform, Position, Rotation, Velocity>(ENTITIES);
}

double check_insert() {
    return sum<Transform>() + sum<Position>() + sum<Rotation>() + sum<Velocity>();
}

// Calls `visit` with the number and the length of each page that holds the first `count` components.
template <typename Visit> void each_page(std::size_t count, Visit visit) {
    for (std::size_t first = 0; first < count; first += ENTT_PACKED_PAGE)
        visit(first / ENTT_PACKED_PAGE, std::min<std::size_t>(ENTT_PACKED_PAGE, count - first));
}

void iterate() {
    const auto move = [](Position &position, const Velocity &velocity) {
        for (int axis = 0; axis < 3; axis++) position.values[axis] += velocity.values[axis];
    };
    if (by_pages) {
        const auto group = registry->group<Position, Velocity>();
        each_page(group.size(), [&](std::size_t page, std::size_t length) {
            Position *positions = group.storage<Position>()->raw()[page];
            const Velocity *velocities = group.storage<Velocity>()->raw()[page];
            for (std::size_t i = 0; i < length; i++) move(positions[i], velocities[i]);
        });
    } else if (other_form) {
        registry->view<Position, const Velocity>().each(move);
    } else {
        registry->group<Position, Velocity>().each(move);
    }
}

double check_iterate() {
    for (Position &position : registry->storage<Position>()) position = Position{{0, 0, 0}};
    iterate();
    return sum<Position>();
}

void fragmented() {
    static auto &storage = registry->storage<Data>();
    if (by_pages) {
        each_page(storage.size(), [](std::size_t page, std::size_t length) {
            Data *data = storage.raw()[page];
            for (std::size_t i = 0; i < length; i++) data[i].values[0] *= 2;
        });
    } else if (other_form) {
        registry->view<Data>().each([](Data &data) { data.values[0] *= 2; });
    } else {
        for (Data &data : storage) data.values[0] *= 2;
    }
}

double check_fragmented() {
    for (Data &data : registry->storage<Data>()) data.values[0] = 1;
    fragmented();
    return sum<Data>();
}

template <int... Kinds> void spawn_kinds(std::integer_sequence<int, Kinds...>) {
    (spawn<Scalar<Kinds>, Data>(KIND_SIZE), ...);
}

void add_remove() {
    auto &storage = registry->storage<Scalar<1>>();
    if (other_form) {
        for (entt::entity entity : entities) storage.emplace(entity);
    } else {
        storage.insert(entities.begin(), entities.end());
    }
    held_at_peak = storage.size();
    if (other_form) {
        for (entt::entity entity : entities) storage.erase(entity);
    } else {
        storage.clear();
    }
}

double check_add_remove() {
    return static_cast<double>(held_at_peak - registry->storage<Scalar<1>>().size());
}

} // namespace

int main(int argc, char **argv) {
    if (argc < 2) return 1;
    other_form = argc > 2 && strcmp(argv[2], "other") == 0;
    by_pages = argc > 2 && strcmp(argv[2], "pages") == 0;
    if (strcmp(argv[1], "insert") == 0) {
        measure(insert, check_insert);
    } else if (strcmp(argv[1], "iterate") == 0) {
        insert();
        measure(iterate, check_iterate);
    } else if (strcmp(argv[1], "fragmented") == 0) {
        spawn_kinds(std::make_integer_sequence<int, KINDS>{});
        for (Data &data : registry->storage<Data>()) data.values[0] = 1;
        measure(fragmented, check_fragmented);
    } else {
        spawn<Scalar<0>>(ENTITIES);
        measure(add_remove, check_add_remove);
    }
}
