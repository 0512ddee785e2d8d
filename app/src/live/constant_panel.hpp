// The inspector's tab with a slider for each constant `inline`.
#pragma once

#include "afterglow/app/live/inspector.hpp"

#include <map>

namespace afterglow::app {

class ConstantPanel {
public:
    void show(const vm::Program& program, InspectorRequests& requests);

private:
    /// The compiled value follows a moment later, so a slider keeps one of its own.
    struct Slider {
        float written = 0;
        float shown = 0;
        float compiled = 0;
        bool held = false;
    };

    std::map<std::string, Slider> sliders_;
};

} // namespace afterglow::app
