// A shader as a bundle holds it: what it needs of the script, and its passes in every form.
#pragma once

#include "afterglow/render/image_archive.hpp"
#include "wiring/compiled_shader.hpp"

namespace afterglow::render {

struct BakedShader {
    Needs needs;
    std::vector<std::pair<Form, std::vector<OwnedPass>>> forms;
};

AFTERGLOW_ARCHIVE(ValueNeed, kind, name, index)
AFTERGLOW_ARCHIVE(ArrayNeed, name, rank)
AFTERGLOW_ARCHIVE(PoolNeed, name, binned, margin, fields, at_pixel)
AFTERGLOW_ARCHIVE(ImageNeed, source, premultiplied)
AFTERGLOW_ARCHIVE(Needs, values, arrays, pools, images, baked, derivatives)
AFTERGLOW_ARCHIVE(Form, language, llvmpipe, quad_operations)
AFTERGLOW_ARCHIVE(Input, kind, index, filter, wrap)
AFTERGLOW_ARCHIVE(OwnedPass, glsl, spirv, inputs, target, precision, shows, group)
AFTERGLOW_ARCHIVE(BakedShader, needs, forms)

} // namespace afterglow::render
