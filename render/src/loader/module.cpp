#include "loader/module.hpp"

#include "afterglow/core/diagnostics.hpp"
#include "afterglow/render/plugin_catalog.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

namespace afterglow::render {

std::filesystem::path program_folder() {
    std::error_code unknown;
    return std::filesystem::read_symlink("/proc/self/exe", unknown).parent_path();
}

void* load_symbol(const std::filesystem::path& file, const char* symbol) {
    // Binding every symbol now turns a missing one into a message instead of a later crash. The
    // module is never unloaded, since drivers leave threads and exit handlers behind.
    void* module = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (module == nullptr)
        throw Error(fmt::format("it cannot be loaded: {}", dlerror()));
    void* address = dlsym(module, symbol);
    if (address == nullptr)
        throw Error(fmt::format("it lacks the symbol `{}`", symbol));
    return address;
}

} // namespace afterglow::render
