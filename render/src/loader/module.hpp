// The operating system's part in loading plugins.
#pragma once

#include <filesystem>

namespace afterglow::render {

/// The address of `symbol` in the shared module `file`. Throws an Error that says why not.
void* load_symbol(const std::filesystem::path& file, const char* symbol);

} // namespace afterglow::render
