#include "wiring/wiring.hpp"

#include "afterglow/core/state.hpp"

#include <algorithm>
#include <array>

namespace afterglow::render {
namespace {

struct HeaderCell {
    std::string_view name;
    std::size_t byte;
};

constexpr std::array<HeaderCell, 5> header_cells = {{
    {"scene", offsetof(StateHeader, scene_value)},
    {"scene_time", offsetof(StateHeader, scene_time)},
    {"time", offsetof(StateHeader, time)},
    {"tick", offsetof(StateHeader, tick_value)},
    {"dt", offsetof(StateHeader, dt)},
}};

template <typename Items, typename... Projection>
std::optional<std::uint32_t> position_of(const Items& items, std::string_view name,
                                         Projection... projection) {
    const auto found = std::ranges::find_if(
        items, [&](std::string_view other) { return other == name; }, projection...);
    if (found == items.end())
        return std::nullopt;
    return static_cast<std::uint32_t>(found - items.begin());
}

const Array* find_visible(std::string_view name, const ScriptNames& script) {
    const Array* array = script.layout ? script.layout->find_array(name) : nullptr;
    return array != nullptr && !array->hidden ? array : nullptr;
}

std::optional<ValueSource> find_scene(std::string_view name, const ScriptNames& script) {
    const auto scene = script.layout ? position_of(script.layout->scenes, name) : std::nullopt;
    if (!scene)
        return std::nullopt;
    return ValueSource{.constant = script.layout->scene_value(*scene)};
}

std::optional<ValueSource> find_number(std::string_view name, const ScriptNames& script) {
    using Kind = ValueSource::Kind;
    if (const Array* array = find_visible(name, script))
        return array->rank == 0 ? std::optional(ValueSource{Kind::cell, array->offset})
                                : std::nullopt;
    if (const auto constant = position_of(script.constants, name, &NamedNumber::name))
        return ValueSource{.constant = script.constants[*constant].value};
    if (find_script_pool(name, script) != nullptr)
        return std::nullopt;
    if (const auto cell = position_of(header_cells, name, &HeaderCell::name); cell && script.layout)
        return ValueSource{Kind::cell,
                           static_cast<std::uint32_t>(header_cells[*cell].byte / sizeof(float))};
    if (const auto value = position_of(script.engine_values, name))
        return ValueSource{Kind::engine, *value};
    return find_scene(name, script);
}

std::optional<PoolSource> find_fields(const PoolNeed& need, const ScriptNames& script) {
    PoolSource source{find_script_pool(need.name, script)};
    if (source.pool == nullptr)
        return std::nullopt;
    for (const std::string& name : need.fields) {
        source.fields.push_back(source.pool->find_field(name));
        if (source.fields.back() == nullptr)
            return std::nullopt;
    }
    if (need.binned) {
        const std::vector<std::string> circle = circle_fields(*source.pool);
        if (std::ranges::mismatch(circle, need.fields).in1 != circle.end())
            return std::nullopt;
        source.circle_fields = circle.size();
    }
    return source;
}

const Image* find_image(const NamedImage& need, const ScriptNames& script) {
    if (need.name.empty())
        return need.image.get();
    const auto found = std::ranges::find(script.images, need.name, &NamedImage::name);
    const bool alike = found != script.images.end() && found->smooth == need.smooth &&
                       found->repeats == need.repeats;
    return alike ? found->image.get() : nullptr;
}

} // namespace

std::vector<std::string> circle_fields(const Pool& pool) {
    std::vector<std::string> fields = {"x", "y"};
    for (const char* name : {"radius", "reach"})
        if (pool.find_field(name) != nullptr)
            fields.emplace_back(name);
    return fields;
}

const Array* find_script_array(std::string_view name, const ScriptNames& script) {
    const Array* array = find_visible(name, script);
    return array != nullptr && array->rank > 0 ? array : nullptr;
}

const Pool* find_script_pool(std::string_view name, const ScriptNames& script) {
    return script.layout ? script.layout->find_pool(name) : nullptr;
}

std::optional<ValueSource> find_value(const ValueNeed& need, const ScriptNames& script) {
    switch (need.kind) {
    case ValueNeed::Kind::number:
        return find_number(need.name, script);
    case ValueNeed::Kind::scene:
        return find_scene(need.name, script);
    case ValueNeed::Kind::element:
        if (const Array* array = find_script_array(need.name, script))
            return ValueSource{ValueSource::Kind::cell,
                               array->offset + std::min(need.index, array->size() - 1)};
        break;
    case ValueNeed::Kind::count:
        if (const Pool* pool = find_script_pool(need.name, script))
            return ValueSource{ValueSource::Kind::count,
                               static_cast<std::uint32_t>(pool - script.layout->pools.data())};
        break;
    }
    return std::nullopt;
}

std::vector<std::string> game_names(const ScriptNames& script) {
    std::vector<std::string> names = script.engine_values;
    for (const NamedNumber& constant : script.constants)
        names.push_back(constant.name);
    if (!script.layout)
        return names;
    for (const Array& array : script.layout->arrays)
        if (!array.hidden)
            names.push_back(array.name);
    for (const HeaderCell& cell : header_cells)
        names.emplace_back(cell.name);
    names.insert(names.end(), script.layout->scenes.begin(), script.layout->scenes.end());
    return names;
}

std::optional<Wiring> wire(const Needs& needs, const ScriptNames& script) {
    Wiring wiring;
    for (const ValueNeed& need : needs.values) {
        const std::optional<ValueSource> source = find_value(need, script);
        if (!source)
            return std::nullopt;
        wiring.values.push_back(*source);
    }
    for (const ArrayNeed& need : needs.arrays) {
        wiring.arrays.push_back(find_script_array(need.name, script));
        if (wiring.arrays.back() == nullptr || wiring.arrays.back()->rank != need.rank)
            return std::nullopt;
    }
    for (const PoolNeed& need : needs.pools) {
        std::optional<PoolSource> source = find_fields(need, script);
        if (!source)
            return std::nullopt;
        wiring.pools.push_back(std::move(*source));
    }
    for (const ImageNeed& need : needs.images) {
        wiring.images.push_back(find_image(need.source, script));
        if (wiring.images.back() == nullptr)
            return std::nullopt;
    }
    for (const NamedNumber& baked : needs.baked) {
        const std::optional<ValueSource> now = find_number(baked.name, script);
        if (!now || now->kind != ValueSource::Kind::constant || now->constant != baked.value)
            return std::nullopt;
    }
    return wiring;
}

} // namespace afterglow::render
