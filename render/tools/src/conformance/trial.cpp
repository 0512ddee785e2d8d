#include "conformance/trial.hpp"

#include "afterglow/core/diagnostics.hpp"
#include "compiler/glslang.hpp"
#include "spirv/glsl_text.hpp"

#include <fmt/core.h>

#include <span>

namespace afterglow::render {
namespace {

constexpr int shade_tolerance = 2;

constexpr std::string_view trial_main = R"(
void main() {{
    ivec2 pixel = ag_pixel;
    vec2 size = uintBitsToFloat(AG_UNIFORM(0).xy);
    float value = uintBitsToFloat(AG_UNIFORM(0).z);
    if (any(greaterThanEqual(pixel, ivec2(size))))
        return;
    vec2 uv = (vec2(pixel) + .5) / size;
    vec4 color = vec4(0), seen = vec4(-1);
    {}
#if AG_SHOWS
    ag_show(seen == vec4(-1) ? color : seen);
#endif
#if AG_KEEPS
    ag_keep(color);
#endif
}})";

OwnedPass compile_trial(const TrialPass& trial, Form form) {
    OwnedPass pass{.inputs = trial.inputs,
                   .target = trial.target,
                   .precision = trial.precision,
                   .shows = trial.shows,
                   .group = group_for(form)};
    std::string text = device_glsl(pass, form, 1);
    for (std::size_t index = 0; index < pass.inputs.size(); ++index) {
        text +=
            fmt::format("layout(binding = {}) uniform {} input{};\n", first_input_binding + index,
                        index < trial.types.size() ? trial.types[index] : "sampler2D", index);
    }
    SpirvModule module = compile_plain_glsl(text + fmt::format(trial_main, trial.body), form);
    clamp_indices_and_prune(module, {});
    set_code(pass, std::move(module), form);
    return pass;
}

} // namespace

Trial::Trial(Renderer& tested) : renderer(tested) {
    resize(usual_size);
}

Program Trial::prepare(const std::vector<TrialPass>& passes) const {
    std::vector<OwnedPass> compiled;
    compiled.reserve(passes.size());
    for (const TrialPass& pass : passes)
        compiled.push_back(compile_trial(pass, form_for(renderer.device(), {})));
    return renderer.prepare(std::vector<Pass>(compiled.begin(), compiled.end()));
}

void Trial::resize(Size size) {
    frame.scene = size;
    frame.output = size;
    frame.viewport = {0, 0, size};
}

void Trial::draw(const Program& program, float value) {
    uniforms_ = {static_cast<float>(frame.scene.width), static_cast<float>(frame.scene.height),
                 value};
    frame.uniforms = std::as_bytes(std::span(uniforms_));
    renderer.draw(program, frame);
    frame.clear_targets = false;
}

const Picture& Trial::look() {
    picture_.pixels.assign(frame.output.area() * 4, 0x55);
    renderer.read(frame, picture_);
    return picture_;
}

void Trial::expect(std::uint32_t x, std::uint32_t y, Shade shade, std::string_view what) const {
    const std::uint8_t* found = &picture_.pixels.at((y * picture_.size.width + x) * 4);
    for (std::size_t channel = 0; channel < shade.size(); ++channel) {
        if (std::abs(found[channel] - shade[channel]) > shade_tolerance) {
            throw Error(fmt::format("{}: pixel ({}, {}) is {} {} {}, not {} {} {}", what, x, y,
                                    found[0], found[1], found[2], shade[0], shade[1], shade[2]));
        }
    }
}

void Trial::expect_all(const std::function<Shade(int x, int y)>& shade_at, std::string_view what) {
    const Size size = look().size;
    for (std::uint32_t y = 0; y < size.height; ++y)
        for (std::uint32_t x = 0; x < size.width; ++x)
            expect(x, y, shade_at(x, y), what);
}

void Trial::expect_all(Shade shade, std::string_view what) {
    expect_all([&](int, int) { return shade; }, what);
}

} // namespace afterglow::render
