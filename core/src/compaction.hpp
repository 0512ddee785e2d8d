// Moves the living items of a pool's column down over its holes.
#pragma once

#include <cstdint>
#include <span>

namespace afterglow {

/// Fills `alive` with a bit for each status, eight to a byte.
void find_living(const std::uint32_t* statuses, std::span<std::uint8_t> alive);

/// Moves the cells whose bit is set in `alive` to the front. The leftovers behind them are the same
/// on every processor, so that equal runs have equal snapshots.
void compact(float* cells, std::span<const std::uint8_t> alive);

} // namespace afterglow
