#include "afterglow/player/bindings/host.hpp"

#include <algorithm>
#include <cassert>

namespace afterglow::player {

const vm::Host& engine_host() {
    static const vm::Host host = [] {
        vm::Host table;
        add_input_bindings(table);
        add_picture_bindings(table);
        add_sound_bindings(table);
        add_collision_bindings(table);
        add_world_bindings(table);
        add_hints(table);
        return table;
    }();
    return host;
}

std::uint32_t engine_cell(std::string_view name) {
    const std::vector<vm::Cell>& cells = engine_host().cells;
    const auto found = std::ranges::find(cells, name, &vm::Cell::name);
    assert(found != cells.end());
    return first_variable_cell + static_cast<std::uint32_t>(found - cells.begin());
}

std::uint32_t add_cell(vm::Host& host, vm::Cell cell) {
    host.cells.push_back(std::move(cell));
    return first_variable_cell + static_cast<std::uint32_t>(host.cells.size() - 1);
}

} // namespace afterglow::player
