// A shader as a bundle holds it: what it needs of the script, and its passes in every form.
#pragma once

#include "afterglow/render/image_archive.hpp"
#include "wiring/compiled_shader.hpp"

namespace afterglow::render {

/// All that compiled passes owe to their device.
struct Form {
    Stage stage = Stage::fragment;
    bool software = false;
    bool quad_operations = false;
    bool packed_images = false;

    bool operator==(const Form&) const = default;
};

Form form_for(const Device& device);

struct BakedShader {
    Needs needs;
    std::vector<std::pair<Form, CompiledShader>> forms;
};

AFTERGLOW_ARCHIVE(Form, stage, software, quad_operations, packed_images)
AFTERGLOW_ARCHIVE(ValueNeed, kind, name, index)
AFTERGLOW_ARCHIVE(ArrayNeed, name, rank)
AFTERGLOW_ARCHIVE(PoolNeed, name, binned, margin, fields, at_pixel)
AFTERGLOW_ARCHIVE(ImageNeed, source, premultiplied)
AFTERGLOW_ARCHIVE(Needs, values, arrays, pools, images, baked, tables)
AFTERGLOW_ARCHIVE(Input, kind, index, filter, wrap)
AFTERGLOW_ARCHIVE(PassCode, spirv, inputs)
AFTERGLOW_ARCHIVE(BakedShader, needs, forms)

template <typename Archive>
void serialize(Archive& archive, Pass& pass) {
    archive(pass.target, pass.precision, pass.shows, pass.group, pass.in_place, pass.packed);
}

template <typename Archive>
void serialize(Archive& archive, CompiledShader& shader) {
    archive(shader.code, shader.passes);
}

} // namespace afterglow::render
