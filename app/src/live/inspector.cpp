#include "afterglow/app/live/inspector.hpp"

#include "live/collision_panel.hpp"
#include "live/constant_panel.hpp"
#include "live/imgui_bridge.hpp"
#include "live/state_panel.hpp"

#include <fmt/core.h>
#include <imgui.h>

#include <algorithm>

namespace afterglow::app {
namespace {

class TimeGraph {
public:
    void add(float milliseconds) {
        times_[next_] = milliseconds;
        next_ = (next_ + 1) % times_.size();
    }
    void show(const char* name) const {
        const float worst = std::ranges::max(times_);
        const float latest = times_[(next_ + times_.size() - 1) % times_.size()];
        ImGui::PushID(name);
        ImGui::PlotLines(
            "##graph", times_.data(), static_cast<int>(times_.size()), static_cast<int>(next_),
            fmt::format("{} {:.3f} ms, at worst {:.3f}", name, latest, worst).c_str(), 0,
            worst * 1.6F, {ImGui::GetContentRegionAvail().x, ImGui::GetFontSize() * 3});
        ImGui::PopID();
    }

private:
    std::array<float, 240> times_{};
    std::size_t next_ = 0;
};

void show_timeline(const player::Simulation& simulation, const TimeMachine& time_machine,
                   Transport transport, InspectorRequests& requests) {
    const History& history = time_machine.history();
    const std::uint64_t first = history.first_tick();
    const std::uint64_t end = history.end_tick();
    std::uint64_t now = simulation.now();
    const double seconds_back = static_cast<double>(end - now) / simulation.state().layout().rate;
    ImGui::SetNextItemWidth(-1);
    if (ImGui::SliderScalar("##timeline", ImGuiDataType_U64, &now, &first, &end,
                            fmt::format("tick %llu, {:.1f} s ago", seconds_back).c_str()))
        requests.seek = now;

    const bool looping = time_machine.loop_ticks() > 0;
    const std::string speed = fmt::format("Speed {} F6###speed", transport.speed);
    const std::array labels = {transport.paused ? "Play F2###pause" : "Pause F2###pause",
                               "< F3",
                               "> F4",
                               "Restart F5",
                               speed.c_str(),
                               looping                    ? "Leave loop F7###mark"
                               : time_machine.mark_tick() ? "Loop to here F7###mark"
                                                          : "Mark F7###mark",
                               "Loop 5 s F8"};
    for (std::size_t index = 0; index < labels.size(); ++index) {
        const auto command = static_cast<Command>(index);
        if (command != Command::pause && command != Command::slow)
            ImGui::SameLine();
        if (ImGui::Button(labels[index]))
            requests.command = command;
    }
}

} // namespace

struct Inspector::Parts {
    explicit Parts(float display_scale) : bridge(display_scale) {}

    ImguiBridge bridge;
    CollisionPanel collisions;
    TimeGraph ticks;
    TimeGraph frames;
    ConstantPanel constants;
};

Inspector::Inspector(float display_scale) : parts_(std::make_unique<Parts>(display_scale)) {}

Inspector::~Inspector() = default;

bool Inspector::handle(const player::Event& event) {
    return parts_->bridge.handle(event);
}

void Inspector::add_times(float tick_ms, float frame_ms) {
    parts_->ticks.add(tick_ms);
    parts_->frames.add(frame_ms);
}

InspectorRequests Inspector::update(player::Session& session, const TimeMachine& time_machine,
                                    Transport transport, const player::Framing& framing) {
    InspectorRequests requests;
    player::Simulation& simulation = session.simulation();
    parts_->bridge.begin_frame(framing.output);
    const float em = ImGui::GetFontSize();
    const auto height = static_cast<float>(framing.output.height);
    ImGui::SetNextWindowPos({em, em}, ImGuiCond_Once);
    ImGui::SetNextWindowSize({28 * em, std::min(height - 2 * em, 46 * em)}, ImGuiCond_Once);
    if (ImGui::Begin("Inspector (F1)")) {
        show_timeline(simulation, time_machine, transport, requests);
        parts_->ticks.show("tick");
        parts_->frames.show("frame");
        ImGui::BeginTabBar("tabs");
        const auto tab = [](const char* name, const auto& contents) {
            if (!ImGui::BeginTabItem(name))
                return;
            ImGui::BeginChild("contents");
            contents();
            ImGui::EndChild();
            ImGui::EndTabItem();
        };
        tab(
            "State", [&] { requests.edited = show_state(simulation.state()); });
        tab(
            "Constants", [&] { parts_->constants.show(simulation.program(), requests); });
        tab("Collisions",
            [&] { parts_->collisions.show(simulation.state().layout(), session.collision_log()); });
        ImGui::EndTabBar();
    }
    ImGui::End();
    parts_->collisions.draw_shapes(simulation, session.collision_log(), framing);
    parts_->bridge.end_frame();
    return requests;
}

player::Decoration Inspector::decoration() const {
    return parts_->bridge.decoration();
}

} // namespace afterglow::app
