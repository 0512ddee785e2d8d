#include "bindings/voice_numbers.hpp"

#include <bit>
#include <bitset>
#include <limits>

namespace afterglow::player {
namespace {

// The bits of positive floats count up as the floats do.
constexpr float first_large_number = 0x1p24F;
constexpr auto first_large_bits = std::bit_cast<std::uint32_t>(first_large_number);
constexpr auto infinity_bits = std::bit_cast<std::uint32_t>(std::numeric_limits<float>::infinity());
constexpr std::uint32_t numbers_in_a_block = 1 << 18;
constexpr std::uint32_t number_blocks = (infinity_bits - first_large_bits) / numbers_in_a_block;

bool is_large_number(float value) {
    return value >= first_large_number && value <= std::numeric_limits<float>::max();
}

/// Counted from `first_large_number`.
std::uint32_t rank_of_number(float number) {
    return std::bit_cast<std::uint32_t>(number) - first_large_bits;
}

std::bitset<number_blocks> blocks_held(const State& state) {
    std::bitset<number_blocks> held;
    const auto note = [&](float value) {
        if (is_large_number(value))
            held.set(rank_of_number(value) / numbers_in_a_block);
    };
    for (const Array& array : state.layout().arrays)
        for (const float value : state.values(array))
            note(value);
    for (const Pool& pool : state.layout().pools) {
        for (const Field& field : pool.fields) {
            for (Slot slot = first_slot; slot < state.header(pool).end; ++slot)
                if (state.alive(pool, slot))
                    note(state.column(field)[slot]);
        }
    }
    return held;
}

} // namespace

float next_voice_number(const State& state, float last) {
    if (last + 1 < first_large_number)
        return last + 1;
    std::uint32_t rank = is_large_number(last) ? rank_of_number(last) + 1 : 0;
    if (rank % numbers_in_a_block == 0) {
        const std::bitset<number_blocks> held = blocks_held(state);
        std::uint32_t block = rank / numbers_in_a_block;
        for (std::uint32_t tries = 0; tries < number_blocks && held[block % number_blocks]; ++tries)
            ++block;
        rank = block % number_blocks * numbers_in_a_block;
    }
    return std::bit_cast<float>(first_large_bits + rank);
}

audio::VoiceId voice_id(float number) {
    if (is_large_number(number))
        return std::bit_cast<std::uint32_t>(number);
    return number >= 1 && number < first_large_number ? static_cast<audio::VoiceId>(number) : 0;
}

} // namespace afterglow::player
