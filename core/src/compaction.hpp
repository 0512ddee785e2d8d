// Moves the living items of a pool's column down over its holes.
#pragma once

#include <cstdint>
#include <span>

namespace afterglow {

/// Fills `alive` with a bit for each status, eight to a byte.
void find_living(const std::uint32_t* statuses, std::span<std::uint8_t> alive);

/// Keeps the cells that `alive` has a bit for. What is left after them is alike on every processor.
void compact(float* cells, std::span<const std::uint8_t> alive);

} // namespace afterglow
