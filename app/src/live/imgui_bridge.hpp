// Joins Dear ImGui to the engine: window events in, overlay triangles out.
#pragma once

#include "afterglow/core/stopwatch.hpp"
#include "afterglow/player/events.hpp"
#include "afterglow/player/painter.hpp"

struct ImGuiContext;

namespace afterglow::app {

class ImguiBridge {
public:
    explicit ImguiBridge(float display_scale);
    ~ImguiBridge();
    ImguiBridge(const ImguiBridge&) = delete;
    ImguiBridge& operator=(const ImguiBridge&) = delete;

    /// Returns whether ImGui wants the event for itself.
    bool handle(const player::Event& event);
    void begin_frame(render::Size output);
    void end_frame();
    player::Decoration decoration() const;

private:
    ImGuiContext* context_;
    render::Texture font_;
    InputQueue queue_;
    Input input_;
    Stopwatch since_frame_;
    std::vector<render::OverlayVertex> vertices_;
    std::vector<std::uint32_t> indices_;
    std::vector<render::OverlayBatch> batches_;
};

} // namespace afterglow::app
