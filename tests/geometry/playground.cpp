#include "playground.hpp"

#include <sstream>

namespace afterglow::test {
namespace {

Pool planned_pool(const std::string& fields, std::uint32_t capacity) {
    Pool pool{.name = "items", .capacity = capacity};
    std::istringstream names(fields);
    for (std::string name; names >> name;) {
        pool.fields.push_back({.name = name,
                               .initial = name == "scale" ? 1.0F : 0.0F,
                               .watched = std::ranges::count(geometry::watched_fields, name) > 0});
    }
    for (std::size_t index = 0, count = pool.fields.size(); index < count; ++index) {
        if (std::ranges::count(geometry::traced_fields, pool.fields[index].name) > 0) {
            pool.fields[index].trace = pool.fields.size();
            pool.fields.push_back({.name = pool.fields[index].name + ".trace", .hidden = true});
        }
    }
    return pool;
}

std::shared_ptr<const Layout> planned_layout(const PlaygroundPlan& plan) {
    auto layout = std::make_shared<Layout>();
    for (const std::string_view name : geometry::setting_names)
        layout->arrays.push_back({.name = std::string(name), .hidden = true});
    if (const std::uint32_t side = plan.terrain_side; side > 0)
        layout->arrays.push_back({.name = "heights", .rank = 2, .width = side, .height = side});
    for (const std::string& fields : plan.pools)
        layout->pools.push_back(planned_pool(fields, plan.capacity));
    layout->place();
    return layout;
}

geometry::HitReceiver receiver_into(std::vector<geometry::Hit>& hits) {
    return {[&](std::size_t count) { hits.reserve(count); },
            [&](std::span<const geometry::Hit> some) {
                hits.insert(hits.end(), some.begin(), some.end());
            }};
}

} // namespace

Playground::Playground(const PlaygroundPlan& plan) : Playground(plan, planned_layout(plan)) {}

Playground::Playground(const PlaygroundPlan& plan, std::shared_ptr<const Layout> layout)
    : state(layout, 1), layout_(std::move(layout)) {
    for (const geometry::MeshParts& parts : plan.meshes)
        meshes_.push_back(std::make_shared<geometry::Mesh>(parts));
    if (plan.terrain_side > 0) {
        terrain_ = {.heights = geometry::setting_names.size(),
                    .wraps = plan.wraps,
                    .water = {.level = plan.water}};
    }
    forget();
    state.begin_tick();
    world->change_settings(state, {});
}

void Playground::forget() {
    world = std::make_unique<geometry::World>(layout_, meshes_, terrain_);
}

std::vector<Slot> Playground::living(std::size_t index) const {
    std::vector<Slot> slots;
    for (Slot slot = first_slot; slot < state.header(pool(index)).end; ++slot)
        if (state.alive(pool(index), slot))
            slots.push_back(slot);
    return slots;
}

Slot Playground::spawn(std::size_t index, const FieldValues& values) {
    const Slot slot = state.spawn(pool(index));
    for (const auto& [field, value] : values)
        set(index, slot, field, value);
    return slot;
}

float Playground::get(std::size_t index, Slot slot, std::string_view field) const {
    return state.column(*pool(index).find_field(field))[slot];
}

void Playground::set(std::size_t index, Slot slot, std::string_view field, float value) {
    const Field& found = *pool(index).find_field(field);
    add(index, slot, field, 0);
    state.column(found)[slot] = value;
    if (found.trace)
        state.column(pool(index).fields[*found.trace])[slot] = value;
}

void Playground::add(std::size_t index, Slot slot, std::string_view field, float step) {
    const Field& found = *pool(index).find_field(field);
    state.column(found)[slot] += step;
    if (found.watched)
        state.touch(pool(index), slot);
}

float& Playground::height(std::uint32_t x, std::uint32_t z) {
    const Array& heights = layout_->arrays.back();
    return state.values(heights)[z * heights.width + x];
}

void Playground::next_tick() {
    state.end_tick();
    state.begin_tick();
}

std::vector<geometry::Hit> Playground::hits(std::size_t a, std::size_t b) {
    std::vector<geometry::Hit> found;
    world->collisions(state, pool(a), pool(b), spend, receiver_into(found));
    return found;
}

std::vector<geometry::Hit> Playground::ground_hits(std::size_t index) {
    std::vector<geometry::Hit> found;
    world->ground_collisions(state, pool(index), spend, receiver_into(found));
    return found;
}

} // namespace afterglow::test
