// Shared modules, such as renderers: where they are, and how one is loaded.
#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

namespace afterglow::platform {

/// What the file name of a shared module ends in, with its dot.
std::string_view module_extension();

/// The name by which the system finds its EGL library.
std::string_view egl_library();

/// Where the running program is.
std::filesystem::path program_folder();

/// Where our own modules may be: beside the program, or where they are installed.
std::vector<std::filesystem::path> module_folders();

/// The folders that an environment variable lists, in the way that PATH does.
std::vector<std::filesystem::path> folders_in_variable(const char* name);

/// The address of `symbol` in the shared module `file`, which stays loaded for good. Throws an
/// Error that says why not.
void* load_symbol(const std::filesystem::path& file, const char* symbol);

/// The files of the shared libraries that this program has loaded, under the names that it asked
/// for.
std::vector<std::filesystem::path> loaded_libraries();

} // namespace afterglow::platform
