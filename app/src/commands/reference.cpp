#include "afterglow/app/commands/commands.hpp"

#include "afterglow/app/bindings/host.hpp"
#include "afterglow/vm/reference.hpp"

#include <fmt/core.h>

namespace afterglow::app {

int print_reference() {
    fmt::print("{}", vm::reference_page(engine_host()));
    return 0;
}

} // namespace afterglow::app
