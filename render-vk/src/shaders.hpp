// The SPIR-V of the files in shaders/, which the build compiles and embeds.
#pragma once

#include <string_view>

namespace afterglow::embedded {

std::string_view world_vert();
std::string_view world_frag();
std::string_view overlay_vert();
std::string_view overlay_frag();
std::string_view shown_vert();
std::string_view shown_frag();

} // namespace afterglow::embedded
