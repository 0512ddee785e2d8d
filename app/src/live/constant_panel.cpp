#include "live/constant_panel.hpp"

#include <imgui.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace afterglow::app {

void ConstantPanel::show(const vm::Program& program, InspectorRequests& requests) {
    for (const vm::NamedConstant& constant : program.constants) {
        // A slider reaches to three times the value, and ImGui needs room to spare above that.
        if (constant.derived || !std::isfinite(constant.value * 8))
            continue;
        const float value = constant.value;
        Slider& slider =
            sliders_.try_emplace(constant.name, Slider{value, value, value}).first->second;
        // A new value that did not come from this slider was written in the script.
        if (std::exchange(slider.compiled, value) != value && !slider.held && value != slider.shown)
            slider = {value, value, value};
        const float reach = slider.written == 0 ? 1 : 3 * slider.written;
        const bool whole =
            std::abs(slider.written) >= 16 && std::floor(slider.written) == slider.written;
        ImGui::SetNextItemWidth(-ImGui::GetFontSize() * 11);
        if (ImGui::SliderFloat(constant.name.c_str(), &slider.shown,
                               slider.written == 0 ? -1 : std::min(reach, 0.0F),
                               std::max(reach, 0.0F), whole ? "%.0f" : "%.3g"))
            requests.constant = {constant.name, slider.shown};
        slider.held = ImGui::IsItemActive();
    }
    ImGui::TextDisabled("Ctrl+click to type. The files are not changed.");
}

} // namespace afterglow::app
