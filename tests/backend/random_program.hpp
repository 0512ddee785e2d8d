// Writes random scripts that lean on what the optimizer and the wide loops treat specially.
#pragma once

#include <cstdint>
#include <string>

namespace afterglow::test {

/// The same for a seed on every machine. It compiles against `backend_host`.
std::string random_program(std::uint64_t seed);

} // namespace afterglow::test
