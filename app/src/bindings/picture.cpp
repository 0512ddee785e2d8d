#include "afterglow/app/bindings/host.hpp"

namespace afterglow::app {

void add_picture_bindings(vm::Host& host) {
    add_cell(host, {"view.x", 0});
    add_cell(host, {"view.y", 0});
    add_cell(host, {"view.zoom", 1});
}

} // namespace afterglow::app
