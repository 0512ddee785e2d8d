// All that a shader may name of its game's script, in terms that need no compiler.
#pragma once

#include "afterglow/core/layout.hpp"
#include "afterglow/render/image.hpp"

#include <memory>
#include <string>
#include <vector>

namespace afterglow::render {

struct NamedNumber {
    std::string name;
    float value = 0;
};

struct NamedImage {
    std::string name;
    std::shared_ptr<const Image> image;
    bool smooth = true;   ///< If not, it is sampled as sharp squares.
    bool repeats = false; ///< If not, its edge goes on outside it.

    bool operator==(const NamedImage&) const = default;
};

struct ScriptNames {
    std::shared_ptr<const Layout> layout; ///< Null for a shader that has no script.
    std::vector<NamedNumber> constants;
    std::vector<NamedImage> images;
    /// Further names under `game.`, such as "beat", whose values come with each frame in
    /// FrameInput::engine_values. The script's own names hide them.
    std::vector<std::string> engine_values;
};

} // namespace afterglow::render
