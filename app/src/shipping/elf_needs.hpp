// What a Linux program or shared library asks of the loader, read from its ELF file.
#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>

namespace afterglow::app {

/// By the name of each library that it needs, such as `libc.so.6`: the symbol versions that this
/// library must have, such as `GLIBC_2.34`.
using ElfNeeds = std::map<std::string, std::set<std::string>>;

/// Throws an Error unless `file` is a whole 64-bit, little-endian ELF file.
ElfNeeds read_elf_needs(const std::filesystem::path& file);

} // namespace afterglow::app
