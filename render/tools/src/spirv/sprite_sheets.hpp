// `texture` reads an image as its file has it, while `sprite` reads its sheet: for a smooth image,
// a copy that is made for filtering (see premultiplied.hpp), and otherwise the image itself. A
// sampler cannot be held in a variable or a structure, so each parameter that leads to `sprite`
// gets two more beside it:
//
//     draw(art)      becomes      draw(art, ag_sheet_of_user_art, true)
//
// The flag says that the image is smooth. Where a function reads only the sheet, that fills both
// places, so that the image itself is not uploaded.
#pragma once

#include "passes/pass_sources.hpp"
#include "spirv/module.hpp"

namespace afterglow::render {

inline constexpr std::string_view sheet_prefix = "ag_sheet_of_";

void pass_sprite_sheets(SpirvModule& module, const PassSource& pass, const ScriptNames& script);

} // namespace afterglow::render
