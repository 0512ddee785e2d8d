// A state with pools and a World over it, changed in the ways that a script changes one.
#pragma once

#include "afterglow/geometry/world.hpp"

#include <random>

namespace afterglow::test {

struct PlaygroundPlan {
    /// The fields of each pool, with spaces between.
    std::vector<std::string> pools;
    std::uint32_t capacity = 2000;
    /// `meshes[n - 1]` is mesh n.
    std::vector<geometry::MeshParts> meshes;
    std::uint32_t terrain_side = 0;
    bool wraps = false;
    float water = -geometry::infinity;
};

using FieldValues = std::vector<std::pair<std::string, float>>;

class Playground {
public:
    explicit Playground(const PlaygroundPlan& plan);

    const Pool& pool(std::size_t index) const { return state.layout().pools[index]; }
    std::vector<Slot> living(std::size_t index) const;
    Slot spawn(std::size_t index, const FieldValues& values);
    float get(std::size_t index, Slot slot, std::string_view field) const;
    /// As `=` does.
    void set(std::size_t index, Slot slot, std::string_view field, float value);
    /// As `+=` does.
    void add(std::size_t index, Slot slot, std::string_view field, float step);
    float& height(std::uint32_t x, std::uint32_t z);
    void next_tick();

    std::vector<geometry::Hit> hits(std::size_t a, std::size_t b);
    std::vector<geometry::Hit> ground_hits(std::size_t index);
    /// Replaces the World, and so its caches.
    void forget();

    State state;
    std::unique_ptr<geometry::World> world;
    std::int64_t spent = 0;
    geometry::Spend spend = [this](std::int64_t units) { spent += units; };

private:
    Playground(const PlaygroundPlan& plan, std::shared_ptr<const Layout> layout);

    std::shared_ptr<const Layout> layout_;
    std::vector<std::shared_ptr<const geometry::Mesh>> meshes_{nullptr};
    std::optional<geometry::TerrainDeclaration> terrain_;
};

class Dice {
public:
    explicit Dice(std::uint32_t seed) : generator_(seed) {}
    float between(float low, float high) {
        return low + (high - low) * static_cast<float>(generator_() >> 8) * 0x1p-24F;
    }
    std::size_t below(std::size_t count) { return generator_() % count; }

private:
    std::mt19937 generator_;
};

} // namespace afterglow::test
