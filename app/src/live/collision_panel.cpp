#include "live/collision_panel.hpp"

#include <imgui.h>

#include <cmath>

namespace afterglow::app {
namespace {

void choose_pool(const char* label, const Layout& layout, std::string& chosen) {
    ImGui::SetNextItemWidth(ImGui::GetFontSize() * 9);
    if (!ImGui::BeginCombo(label, chosen.empty() ? "any pool" : chosen.c_str()))
        return;
    if (ImGui::Selectable("any pool"))
        chosen.clear();
    for (const Pool& pool : layout.pools)
        if (ImGui::Selectable(pool.name.c_str()))
            chosen = pool.name;
    if (ImGui::Selectable("the ground"))
        chosen = player::ground_name;
    ImGui::EndCombo();
}

} // namespace

void CollisionPanel::show(const Layout& layout, player::CollisionLog& log) {
    ImGui::Checkbox("Shapes", &shows_shapes_);
    ImGui::SameLine();
    ImGui::Checkbox("Log", &log.enabled);
    ImGui::SameLine();
    if (ImGui::Button("Clear"))
        log.clear();
    choose_pool("and##first", layout, log.filter[0]);
    ImGui::SameLine();
    choose_pool("##second", layout, log.filter[1]);

    ImGui::BeginChild("log", {0, 0}, 0, ImGuiWindowFlags_HorizontalScrollbar);
    for (const std::string& line : log.lines())
        ImGui::TextUnformatted(line.c_str());
    if (ImGui::GetScrollY() >= ImGui::GetScrollMaxY())
        ImGui::SetScrollHereY(1);
    ImGui::EndChild();
}

void CollisionPanel::draw_shapes(player::Simulation& simulation, const player::CollisionLog& log,
                                 const player::Framing& framing) {
    if (!shows_shapes_)
        return;
    const render::Rectangle& viewport = framing.viewport;
    const ImVec2 half(static_cast<float>(viewport.size.width) / 2,
                      static_cast<float>(viewport.size.height) / 2);
    const auto on_screen = [&](const std::array<float, 2>& point) {
        return ImVec2(static_cast<float>(viewport.x) + half.x + point[0] * half.y,
                      static_cast<float>(viewport.y) + half.y - point[1] * half.y);
    };
    const State& state = simulation.state();
    const bool narrowed = !log.filter[0].empty() && !log.filter[1].empty();
    float hue = 0.15F;
    for (const Pool& pool : state.layout().pools) {
        // Steps of the golden angle keep any number of hues apart.
        hue = std::fmod(hue + 0.38F, 1.0F);
        if (narrowed && pool.name != log.filter[0] && pool.name != log.filter[1])
            continue;
        segments_.clear();
        render::outline_shapes(*simulation.services().world.shapes, state, pool, half.x / half.y,
                               player::view_of(state), segments_);
        const ImU32 color = ImColor::HSV(hue, 0.7F, 1);
        for (const render::OutlineSegment& segment : segments_)
            ImGui::GetBackgroundDrawList()->AddLine(on_screen(segment.from), on_screen(segment.to),
                                                    color);
    }
}

} // namespace afterglow::app
