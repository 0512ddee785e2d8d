#include "afterglow/core/recording.hpp"

#include "afterglow/core/whole_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace afterglow {
namespace {

constexpr std::size_t hashes_in_a_line = 60;
constexpr std::uint32_t max_recorded_tick = 2'000'000'000;

std::uint16_t short_hash(const State& state) {
    return static_cast<std::uint16_t>(state_hash(state));
}

InputChange read_change(WordReader& reader, std::uint64_t tick) {
    constexpr std::string_view what = "a change, such as `+LEFT`, `-LEFT` or `MOUSE_X 0.5`";
    std::string_view name = reader.word(what);
    if (const auto axis = find_axis(name)) {
        const auto value = reader.number<float>("a number, with a point for decimals");
        if (!std::isfinite(value))
            reader.fail_expecting("a finite number");
        return {tick, *axis, value};
    }
    if (name[0] != '+' && name[0] != '-')
        reader.fail_expecting(what, find_button(name) ? "`+` presses and `-` releases" : "");
    const bool held = name[0] == '+';
    name = name.size() > 1 ? name.substr(1) : reader.word("the name of a button");
    const auto button = find_button(name);
    if (!button)
        reader.fail(fmt::format("there is no button `{:.40}`", name), suggest_input_name(name));
    return {tick, *button, held ? 1.0F : 0.0F};
}

/// Puts the changes in order, with at most one for each button in a tick: `10 +FIRE -FIRE` is a
/// press in tick 10 and a release in tick 11. A change that changes nothing is dropped.
void spread_over_ticks(std::vector<InputChange>& changes) {
    std::ranges::stable_sort(changes, {}, &InputChange::tick);
    std::bitset<button_count> held;
    std::array<std::uint64_t, button_count> next_free{};
    std::vector<InputChange> spread;
    for (InputChange change : changes) {
        if (const Button* button = std::get_if<Button>(&change.control)) {
            if (held[*button] == (change.value != 0))
                continue;
            held.flip(*button);
            change.tick = std::max(change.tick, next_free[*button]);
            next_free[*button] = change.tick + 1;
        }
        if (change.tick <= max_recorded_tick)
            spread.push_back(change);
    }
    std::ranges::stable_sort(spread, {}, &InputChange::tick);
    changes = std::move(spread);
}

void read_statement(WordReader& reader, Recording& recording) {
    const std::string_view word = reader.word({});
    if (word == "afterglow") {
        recording.version = read_format_line(reader, "recording", recording_version);
    } else if (word == "seed") {
        recording.seed = reader.number<std::uint64_t>("a whole number");
    } else if (word == "date") {
        recording.date = reader.number<std::uint32_t>("seconds since 1970");
    } else if (word == "at") {
        SavedValues& saved = recording.later_saved[reader.number<std::uint32_t>("a tick")];
        if (!read_saved_line(reader.word("`saved`"), recording.version, reader, saved))
            reader.fail_expecting("`saved`");
    } else if (word == "end") {
        recording.end = reader.number<std::uint32_t>("a number of ticks");
    } else if (word == "hashes") {
        if (reader.number<std::uint32_t>("a tick") != recording.hashes.size())
            reader.fail_expecting(fmt::format("the hashes from tick {}", recording.hashes.size()));
        while (!reader.at_line_end())
            recording.hashes.push_back(reader.number<std::uint16_t>("four hex digits", 16));
    } else if (!read_saved_line(word, recording.version, reader, recording.saved)) {
        reader.fail_expecting("a tick", "a line is a tick and a change, such as `10 +LEFT`");
    }
}

} // namespace

Input Recording::input_at(std::uint64_t tick, const Input& previous) const {
    Input input{.held = previous.held, .held_before = previous.held, .axes = previous.axes};
    input.axes[static_cast<std::size_t>(Axis::mouse_wheel)] = 0;
    for (const InputChange& change :
         std::span(std::ranges::lower_bound(changes, tick, {}, &InputChange::tick),
                   std::ranges::upper_bound(changes, tick, {}, &InputChange::tick)))
        if (const Button* button = std::get_if<Button>(&change.control))
            input.held[*button] = change.value != 0;
        else
            input.axes[static_cast<std::size_t>(std::get<Axis>(change.control))] = change.value;
    return input;
}

std::uint64_t Recording::length() const {
    return end.value_or(changes.empty() ? 0 : changes.back().tick + 1);
}

bool Recording::agrees_with(const State& state) const {
    const std::uint64_t tick = state.header().tick - 1;
    return tick >= hashes.size() || hashes[tick] == short_hash(state);
}

void Recording::record_input(std::uint64_t tick, const Input& previous, const Input& input) {
    while (!changes.empty() && changes.back().tick >= tick)
        changes.pop_back();
    const Input unchanged = input_at(tick, previous);
    for (std::size_t button = 0; button < button_count; ++button) {
        if (input.held[button] != unchanged.held[button])
            changes.push_back(
                {tick, static_cast<Button>(button), input.held[button] ? 1.0F : 0.0F});
    }
    for (std::size_t axis = 0; axis < axis_count; ++axis)
        if (input.axes[axis] != unchanged.axes[axis])
            changes.push_back({tick, static_cast<Axis>(axis), input.axes[axis]});
    later_saved.erase(later_saved.upper_bound(tick), later_saved.end());
    hashes.resize(tick);
    end = tick + 1;
}

void Recording::record_result(const State& state) {
    hashes.push_back(short_hash(state));
}

std::string write_recording(const Recording& recording) {
    std::string text = fmt::format("afterglow recording {}\n", recording_version);
    if (recording.seed)
        text += fmt::format("seed {}\n", *recording.seed);
    if (recording.date)
        text += fmt::format("date {}\n", *recording.date);
    text += write_saved_lines(recording.saved);
    for (const auto& [tick, saved] : recording.later_saved)
        text += write_saved_lines(saved, fmt::format("at {} ", tick));
    for (const InputChange& change : recording.changes) {
        if (const Button* button = std::get_if<Button>(&change.control)) {
            text += fmt::format("{} {}{}\n", change.tick, change.value != 0 ? '+' : '-',
                                button_name(*button));
        } else {
            const auto axis = static_cast<std::size_t>(std::get<Axis>(change.control));
            text += fmt::format("{} {} {}\n", change.tick, axis_names()[axis], change.value);
        }
    }
    for (std::size_t tick = 0; tick < recording.hashes.size(); tick += hashes_in_a_line) {
        text += fmt::format("hashes {}", tick);
        const std::size_t count = std::min(hashes_in_a_line, recording.hashes.size() - tick);
        for (const std::uint16_t hash : std::span(recording.hashes).subspan(tick, count))
            text += fmt::format(" {:04x}", hash);
        text += '\n';
    }
    if (recording.end)
        text += fmt::format("end {}\n", *recording.end);
    return text;
}

Recording read_recording(std::string bytes, std::string_view file) {
    const std::string text = clean_text(std::move(bytes), file);
    WordReader reader(file, text);
    Recording recording;
    while (reader.next_line()) {
        if (const char first = reader.peek()[0]; first < '0' || first > '9') {
            read_statement(reader, recording);
            continue;
        }
        const auto tick = reader.number<std::uint32_t>("a tick, as a whole number");
        if (tick > max_recorded_tick)
            reader.fail(fmt::format("a tick is at most {}", max_recorded_tick));
        do {
            recording.changes.push_back(read_change(reader, tick));
        } while (!reader.at_line_end());
    }
    spread_over_ticks(recording.changes);
    return recording;
}

} // namespace afterglow
