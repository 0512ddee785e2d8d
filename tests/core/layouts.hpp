// Small layouts for core's tests, which have no compiler.
#pragma once

#include "afterglow/core/state.hpp"

namespace afterglow::test {

inline std::shared_ptr<const Layout> placed(Layout layout) {
    layout.place();
    return std::make_shared<const Layout>(std::move(layout));
}

inline float& cell(State& state, std::string_view name, std::size_t index = 0) {
    return state.values(*state.layout().find_array(name))[index];
}

inline float& field(State& state, const Pool& pool, std::string_view name, Slot slot) {
    return state.column(*pool.find_field(name))[slot];
}

/// That field of each living item, in order.
inline std::vector<float> living(State& state, const Pool& pool, std::string_view name) {
    std::vector<float> values;
    for (Slot slot = first_slot; slot < state.header(pool).end; ++slot)
        if (state.alive(pool, slot))
            values.push_back(field(state, pool, name, slot));
    return values;
}

} // namespace afterglow::test
