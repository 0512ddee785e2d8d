#include "conformance/trial.hpp"

#include "afterglow/core/diagnostics.hpp"
#include "shader/spirv.hpp"

#include <fmt/core.h>

#include <span>

namespace afterglow::render {
namespace {

constexpr int shade_tolerance = 2;

constexpr std::string_view trial_shader = R"(
{}
layout(binding = 0, std140) uniform Block {{ vec2 size; float value; }};
void main() {{
    ivec2 pixel = ivec2(PLACE.xy);
    if (any(greaterThanEqual(pixel, ivec2(size))))
        return;
    vec2 uv = (vec2(pixel) + .5) / size;
    vec4 color = vec4(0), seen = vec4(-1);
    {}
    if (seen == vec4(-1))
        seen = color;
    {}
}})";

std::string trial_source(const TrialPass& pass, Stage stage) {
    const bool compute = stage == Stage::compute;
    std::string head = compute ? "layout(local_size_x = 8, local_size_y = 8) in;\n"
                                 "#define PLACE gl_GlobalInvocationID\n"
                               : "#define PLACE gl_FragCoord\n";
    std::string stores;
    const auto add_output = [&](const char* name, const char* value, std::uint32_t binding,
                                const char* format) {
        head += compute ? fmt::format("layout(binding = {}, {}) writeonly uniform image2D {};\n",
                                      binding, format, name)
                        : fmt::format("layout(location = {}) out vec4 {};\n",
                                      binding - target_binding, name);
        stores += compute ? fmt::format("imageStore({}, pixel, {});", name, value)
                          : fmt::format("{} = {};", name, value);
    };
    if (pass.target != no_target) {
        add_output("target", "color", target_binding,
                   pass.precision == Precision::half ? "rgba16f" : "rgba32f");
    }
    if (pass.shows)
        add_output("shown", "seen", shown_binding, "rgba8");
    for (std::size_t index = 0; index < pass.inputs.size(); ++index) {
        head += fmt::format("layout(binding = {}) uniform sampler2D input{};\n",
                            first_input_binding + index, index);
    }
    return fmt::format(trial_shader, head + pass.declarations, pass.body, stores);
}

} // namespace

Trial::Trial(Renderer& tested) : renderer(tested) {
    resize(usual_size);
}

Program Trial::prepare(const std::vector<TrialPass>& passes) const {
    const Stage stage = renderer.device().stage;
    std::vector<std::vector<std::uint32_t>> code;
    std::vector<Pass> compiled;
    for (const TrialPass& pass : passes) {
        code.push_back(compile_plain_glsl(trial_source(pass, stage), stage));
        compiled.push_back({.spirv = code.back(),
                            .inputs = pass.inputs,
                            .target = pass.target,
                            .precision = pass.precision,
                            .shows = pass.shows,
                            .in_place = pass.in_place});
    }
    return renderer.prepare(compiled);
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
