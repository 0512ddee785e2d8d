// The conformance suite: draws small known pictures with a renderer, and says which are wrong.
#pragma once

#include "afterglow/render/renderer.hpp"

namespace afterglow::render {

struct CheckResult {
    std::string name;
    std::string problem; ///< Empty if it passed.
};

/// Calls `report` after each check.
void test_conformance(Renderer& renderer, const std::function<void(const CheckResult&)>& report);

} // namespace afterglow::render
