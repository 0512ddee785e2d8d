#include "afterglow/platform/modules.hpp"

#include "afterglow/core/diagnostics.hpp"

#include <fmt/core.h>

#include <dlfcn.h>
#include <link.h>

#include <cstdlib>
#include <sstream>

namespace afterglow::platform {

std::string_view module_extension() {
    return ".so";
}

std::string_view egl_library() {
    return "libEGL.so.1";
}

std::filesystem::path program_folder() {
    std::error_code unknown;
    return std::filesystem::read_symlink("/proc/self/exe", unknown).parent_path();
}

std::vector<std::filesystem::path> module_folders() {
    const std::filesystem::path own = program_folder();
    return {own, (own / AFTERGLOW_INSTALLED_MODULES).lexically_normal()};
}

std::vector<std::filesystem::path> folders_in_variable(const char* name) {
    std::vector<std::filesystem::path> folders;
    const char* variable = std::getenv(name);
    std::istringstream list(variable != nullptr ? variable : "");
    for (std::string folder; std::getline(list, folder, ':');)
        if (!folder.empty())
            folders.emplace_back(folder);
    return folders;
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

std::vector<std::filesystem::path> loaded_libraries() {
    std::vector<std::filesystem::path> files;
    dl_iterate_phdr(
        [](dl_phdr_info* library, std::size_t /*size*/, void* found) {
            if (library->dlpi_name[0] == '/')
                static_cast<decltype(files)*>(found)->emplace_back(library->dlpi_name);
            return 0;
        },
        &files);
    return files;
}

} // namespace afterglow::platform
