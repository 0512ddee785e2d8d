#include "afterglow/render/frame_builder.hpp"

#include "afterglow/core/diagnostics.hpp"
#include "frame/shader_data.hpp"
#include "frame/shader_textures.hpp"
#include "text/text_layout.hpp"

namespace afterglow::render {

struct FrameBuilder::Parts {
    ShaderData data;
    Shader shader;
    ScriptNames script; ///< Keeps alive what `wiring` points to.
    Wiring wiring;
    ShaderTextures shader_textures;

    GlyphAtlas glyphs;
    OverlayLists lists;
    std::vector<Texture> textures;

    void add_overlay(const Overlay& overlay, List<Texture> overlay_textures) {
        auto& [vertices, indices, batches] = lists;
        for (OverlayBatch batch : overlay.batches) {
            batch.first_index += static_cast<std::uint32_t>(indices.size());
            batch.texture += static_cast<std::uint32_t>(textures.size());
            batches.push_back(batch);
        }
        for (const std::uint32_t index : overlay.indices)
            indices.push_back(index + static_cast<std::uint32_t>(vertices.size()));
        vertices.insert(vertices.end(), overlay.vertices.begin(), overlay.vertices.end());
        textures.insert(textures.end(), overlay_textures.begin(), overlay_textures.end());
    }
};

FrameBuilder::FrameBuilder(const Device& device)
    : parts_(std::make_unique<Parts>(Parts{ShaderData(device)})) {}

FrameBuilder::~FrameBuilder() = default;

void FrameBuilder::use(Shader shader, ScriptNames script) {
    std::optional<Wiring> wiring = shader ? wire(shader->needs, script) : Wiring();
    if (!wiring)
        throw Error("the shader was compiled for another version of the script");
    parts_->shader_textures.use(shader, *wiring);
    parts_->wiring = std::move(*wiring);
    parts_->shader = std::move(shader);
    parts_->script = std::move(script);
}

Frame FrameBuilder::build(const FrameInput& input) {
    Parts& parts = *parts_;
    Frame frame{.run_passes = input.run_passes && parts.shader && !input.scene.empty(),
                .scene = input.scene,
                .output = input.output,
                .viewport = input.viewport};
    if (frame.run_passes) {
        parts.data.fill(input, parts.shader->needs, parts.wiring);
        frame.triangles = input.world.triangles;
        frame.uniforms = parts.data.uniforms();
        frame.buffers = parts.data.buffers();
    }

    static_assert(glyph_texture == OverlayBatch().texture);
    lay_out_text(input.text, input.viewport, parts.glyphs, parts.lists);
    parts.shader_textures.list(input, parts.textures);
    parts.textures[glyph_texture] = parts.glyphs.texture();
    parts.add_overlay(input.overlay, input.overlay_textures);
    frame.textures = parts.textures;
    frame.overlay = {parts.lists.vertices, parts.lists.indices, parts.lists.batches};
    return frame;
}

} // namespace afterglow::render
