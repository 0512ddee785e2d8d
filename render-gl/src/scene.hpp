// Runs a program's passes as fragment shaders, and owns the images that they write.
#pragma once

#include "program.hpp"
#include "textures.hpp"
#include "world_layer.hpp"

namespace afterglow::render::gl {

class Scene {
public:
    Scene();

    void clear_targets();
    void run(const CompiledProgram& program, const Frame& frame, const Textures& textures,
             Flight& flight);
    /// Black until a pass has shown something.
    const Canvas& shown() const { return shown_; }

private:
    struct Target {
        std::optional<Canvas> latest;
        std::optional<Canvas> spare; ///< Written while `latest` is sampled.
    };

    static void fit(Target& target, const PassPlan* writer, Size size);
    GLuint texture_for(const Input& input, const Textures& textures) const;
    void run_pass(const PassPlan& pass, const Textures& textures);

    std::array<Target, max_targets> targets_;
    Canvas shown_{{1, 1}, screen_format};
    Canvas zeros_{{1, 1}, GL_RGBA8};
    Canvas black_{{1, 1}, GL_RGBA8};
    std::optional<WorldLayer> world_;
    Object<Kind::framebuffer> framebuffer_;
    Object<Kind::vertex_array> no_attributes_;
};

} // namespace afterglow::render::gl
