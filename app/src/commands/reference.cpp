#include "afterglow/app/commands/commands.hpp"

#include "afterglow/player/bindings/host.hpp"
#include "afterglow/vm/reference.hpp"

#include <fmt/core.h>

namespace afterglow::app {

int print_reference() {
    fmt::print("{}", vm::reference_page(player::engine_host()));
    return 0;
}

} // namespace afterglow::app
