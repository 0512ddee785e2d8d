#include "live/state_panel.hpp"

#include "afterglow/core/tiny_numbers.hpp"

#include <imgui.h>

#include <algorithm>
#include <cmath>

namespace afterglow::app {
namespace {

constexpr std::uint32_t most_columns = 48; // A table of Dear ImGui's has at most 64.

/// A remembered item or a string is only shown: a number typed over it would name some other one.
bool show_cell(const State& state, float& cell, bool is_item) {
    if (const auto string = state.strings().find(cell)) {
        constexpr std::size_t most_bytes = 200;
        const std::string_view line = string->text.substr(0, string->text.find('\n'));
        ImGui::TextDisabled("\"%.*s\"", static_cast<int>(std::min(line.size(), most_bytes)),
                            line.data());
        return false;
    }
    if (is_item) {
        const auto slot = cell >= first_slot ? cell - first_slot : -1;
        ImGui::TextDisabled(slot >= 0 ? "item %.0f" : cell == 0 ? "none" : "gone", slot);
        return false;
    }
    ImGui::PushID(&cell);
    ImGui::SetNextItemWidth(-1);
    const float step = std::isfinite(cell) ? std::max(0.005F, std::abs(cell) / 200) : 1;
    const bool edited = ImGui::DragFloat("##cell", &cell, step, 0, 0, "%.7g");
    if (edited)
        cell = flush_tiny(cell);
    ImGui::PopID();
    return edited;
}

/// A scrolling table that visits only the rows in sight. `row` fills the columns after the first.
template <typename Heading, typename Row>
void show_table(std::uint32_t columns, std::uint32_t rows, Heading heading, Row row) {
    const float height =
        ImGui::GetFrameHeightWithSpacing() * static_cast<float>(std::min(rows, 10U) + 2);
    constexpr int flags = ImGuiTableFlags_ScrollX | ImGuiTableFlags_ScrollY | ImGuiTableFlags_RowBg;
    if (!ImGui::BeginTable("cells", static_cast<int>(columns) + 1, flags, {0, height}))
        return;
    ImGui::TableSetupScrollFreeze(1, 1);
    ImGui::TableSetupColumn("#", ImGuiTableColumnFlags_WidthFixed, ImGui::GetFontSize() * 3);
    for (std::uint32_t column = 0; column < columns; ++column)
        ImGui::TableSetupColumn(heading(column).c_str(), ImGuiTableColumnFlags_WidthFixed,
                                ImGui::GetFontSize() * 5.5F);
    ImGui::TableHeadersRow();
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(rows));
    while (clipper.Step()) {
        for (int index = clipper.DisplayStart; index < clipper.DisplayEnd; ++index) {
            ImGui::TableNextRow(0, ImGui::GetFrameHeightWithSpacing());
            ImGui::TableNextColumn();
            row(static_cast<std::uint32_t>(index));
        }
    }
    ImGui::EndTable();
}

bool show_array(State& state, const Array& array) {
    const std::span<float> cells = state.values(array);
    const std::uint32_t width = array.rank == 2 ? array.width : std::min(array.width, 4U);
    const std::uint32_t columns = std::min(width, most_columns);
    int& first_column = *ImGui::GetStateStorage()->GetIntRef(ImGui::GetID("first"));
    const auto last_first = static_cast<int>(width - columns);
    if (last_first > 0)
        ImGui::SliderInt("first column", &first_column, 0, last_first);
    const auto left = static_cast<std::uint32_t>(std::clamp(first_column, 0, last_first));

    bool edited = false;
    show_table(
        columns, (array.size() + width - 1) / width,
        [&](std::uint32_t column) {
            return (array.rank == 2 ? "" : "+") + std::to_string(left + column);
        },
        [&](std::uint32_t row) {
            ImGui::Text("%u", array.rank == 2 ? row : row * width);
            const std::span<float> rest = cells.subspan(row * width + left);
            for (float& cell : rest.first(std::min<std::size_t>(columns, rest.size()))) {
                ImGui::TableNextColumn();
                edited |= show_cell(state, cell, array.refers_to.has_value());
            }
        });
    return edited;
}

bool show_pool(State& state, const Pool& pool) {
    std::vector<const Field*> fields;
    for (const Field& field : pool.fields)
        if (!field.hidden && fields.size() < most_columns)
            fields.push_back(&field);
    bool edited = false;
    show_table(
        static_cast<std::uint32_t>(fields.size()), state.header(pool).end - first_slot,
        [&](std::uint32_t column) { return fields[column]->name; },
        [&](std::uint32_t row) {
            const Slot slot = first_slot + row;
            if (!state.alive(pool, slot))
                return ImGui::TextDisabled("gone");
            ImGui::Text("%u", row);
            for (const Field* field : fields) {
                ImGui::TableNextColumn();
                edited |=
                    show_cell(state, state.column(*field)[slot], field->refers_to.has_value());
            }
        });
    return edited;
}

} // namespace

bool show_state(State& state) {
    const Layout& layout = state.layout();
    bool edited = false;
    for (const Array& variable : layout.arrays) {
        if (variable.hidden || variable.rank > 0)
            continue;
        ImGui::AlignTextToFramePadding();
        ImGui::TextUnformatted(variable.name.c_str());
        ImGui::SameLine(ImGui::GetFontSize() * 12);
        edited |= show_cell(state, state.values(variable)[0], variable.refers_to.has_value());
    }
    for (const Array& array : layout.arrays) {
        if (!array.hidden && array.rank > 0 &&
            ImGui::TreeNode(array.name.c_str(), array.rank == 2 ? "%s[%u, %u]" : "%s[%u]",
                            array.name.c_str(), array.width, array.height)) {
            edited |= show_array(state, array);
            ImGui::TreePop();
        }
    }
    for (const Pool& pool : layout.pools) {
        if (ImGui::TreeNode(pool.name.c_str(), "%s: %u of %u", pool.name.c_str(),
                            state.header(pool).count, pool.capacity)) {
            edited |= show_pool(state, pool);
            ImGui::TreePop();
        }
    }
    return edited;
}

} // namespace afterglow::app
