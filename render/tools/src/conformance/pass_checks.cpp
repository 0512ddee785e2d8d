// Checks of what passes read and write.
#include "conformance/checks.hpp"

#include <future>
#include <span>

namespace afterglow::render {
namespace {

constexpr Input own_target{InputKind::target, 0};

/// Adds `value` to its target's red, and shows a sixteenth of the sum.
TrialPass adding_pass() {
    return {"color = texelFetch(input0, pixel, 0) + vec4(value, 0, 0, 0); seen = color / 16.;",
            {own_target},
            0};
}

template <typename Values>
TexelBuffer texels_of(TexelFormat format, const Values& values) {
    return {format, std::as_bytes(std::span(values))};
}

} // namespace

void check_orientation(Trial& trial) {
    trial.draw(trial.prepare({{"color = vec4(vec2(pixel) * 10. / 255., 0, 1);"}}));
    trial.expect_all(
        [](int x, int y) {
            return Shade{x * 10, (11 - y) * 10, 0};
        },
        "the scene's origin is at the bottom left, and no gamma is applied");
}

void check_data(Trial& trial) {
    TrialPass pass{R"(
        color = texelFetch(input3, pixel, 0) + vec4(
            AG_FETCH(input0, int(value)).r + AG_FETCH(input1, 1).w,
            AG_FETCH(input2, 1).x - 0x80000000u,
            AG_FETCH(input2, 1).y + AG_FETCH(input2, 0).x, 0);
        seen = color / 255.;)"};
    pass.inputs = {
        {InputKind::buffer, 0}, {InputKind::buffer, 1}, {InputKind::buffer, 2}, own_target};
    pass.types = {"AG_FLOAT_BUFFER", "AG_FLOAT_BUFFER", "AG_UINT_BUFFER"};
    pass.target = 0;
    const Program program = trial.prepare({pass});
    std::vector<float> floats{0};
    for (std::uint32_t step = 1; step <= 6; ++step) {
        floats.assign(floats.size() * 6, 0);
        floats.back() = static_cast<float>(step * step);
        const float vectors[] = {0, 0, 0, 0, 0, 0, 0, 10};
        const std::uint32_t pairs[] = {step * 10, 0, 0x80000000 + step * 2, 5};
        const TexelBuffer buffers[] = {texels_of(TexelFormat::r32f, floats),
                                       texels_of(TexelFormat::rgba32f, vectors),
                                       texels_of(TexelFormat::rg32ui, pairs)};
        trial.frame.buffers = buffers;
        trial.draw(program, static_cast<float>(floats.size() - 1));
        trial.frame.buffers = {};
    }
    trial.expect_all({151, 42, 240}, "each of six frames reads its own uniforms and buffers");
}

void check_feedback(Trial& trial) {
    const Program program = trial.prepare({adding_pass()});
    trial.draw(program, 3);
    trial.draw(program, 5);
    trial.expect_all({128, 0, 0}, "a target keeps values above 1, and not what is shown");
    trial.frame.run_passes = false;
    trial.draw(program, 4);
    trial.expect_all({128, 0, 0}, "a frame that runs no passes shows the last picture");
    trial.frame.run_passes = true;
    trial.frame.present = false;
    trial.draw(program, 4);
    trial.expect_all({191, 0, 0}, "passes run in a frame that is not presented");
    trial.frame.clear_targets = true;
    trial.draw(program, 2);
    trial.expect_all({32, 0, 0}, "clearing comes before the passes");
}

void check_passes(Trial& trial) {
    constexpr Input first{InputKind::target, 1, Filter::nearest};
    constexpr Input second{InputKind::target, max_targets - 1, Filter::nearest};
    const Program program =
        trial.prepare({{"color = vec4(1e6 + value, texture(input0, uv).r, 0, 0);",
                        {second},
                        first.index,
                        Precision::full,
                        false},
                       {"color = vec4(texture(input0, uv).r - 1e6);",
                        {first},
                        second.index,
                        Precision::half,
                        false},
                       {"color = vec4(texture(input1, uv).r, texture(input0, uv).g, 0, 0) / 255.;",
                        {first, second}}});
    trial.draw(program, 41);
    trial.expect_all({41, 0, 0}, "a pass sees an earlier one of its frame, in full precision");
    trial.draw(program, 99);
    trial.expect_all({99, 41, 0}, "a pass sees a later one as it was a frame ago");
}

void check_sampling(Trial& trial) {
    trial.resize({16, 16});
    const Program program =
        trial.prepare({{"color = vec4(pixel.x % 2);", {}, 0, Precision::half, false},
                       {R"(float samples[] = float[](
                 textureLod(input0, vec2(1.25 / 16., .5), 0.).r,
                 textureLod(input1, vec2(1.25 / 16., .5), 0.).r,
                 textureLod(input1, vec2(16.5 / 16., .5), 0.).r,
                 textureLod(input2, vec2(16.5 / 16., .5), 0.).r,
                 textureLod(input3, vec2(1.5 / 16., .5), 4.).r,
                 dot(textureLod(input4, uv, 0.), vec4(1, 1, 1, .25)));
             color = vec4(samples[pixel.x % 6]);)",
                        {{InputKind::target, 0, Filter::nearest},
                         own_target,
                         {InputKind::target, 0, Filter::linear, Wrap::repeat},
                         {InputKind::target, 0, Filter::mipmap},
                         {}}}});
    trial.draw(program);
    trial.look();
    trial.expect(0, 0, {255, 255, 255}, "Filter::nearest");
    trial.expect(1, 0, {191, 191, 191}, "Filter::linear");
    trial.expect(2, 0, {255, 255, 255}, "Wrap::clamp");
    trial.expect(3, 0, {0, 0, 0}, "Wrap::repeat");
    trial.expect(4, 0, {128, 128, 128}, "Filter::mipmap");
    trial.expect(5, 0, {64, 64, 64}, "InputKind::nothing is opaque black");
}

void check_textures(Trial& trial) {
    const Program program = trial.prepare(
        {{"color = texture(input0, uv);", {{InputKind::texture, 0, Filter::nearest}}}});
    std::uint8_t colors[] = {200, 0, 0, 255, 0, 100, 250, 255};
    Texture textures[] = {{102, {1, 2}, TextureFormat::rgba, colors}};
    trial.frame.textures = textures;
    trial.draw(program);
    trial.look();
    trial.expect(0, 11, {200, 0, 0}, "a texture's first row is at v = 0");
    trial.expect(0, 0, {0, 100, 250}, "a texture's last row is at v = 1");
    colors[0] = 70;
    textures[0].revision = 103;
    trial.draw(program);
    trial.look();
    trial.expect(0, 11, {70, 0, 0}, "a new revision is uploaded");
    textures[0] = {104, {2, 1}, TextureFormat::rgba, colors};
    trial.draw(program);
    trial.look();
    trial.expect(19, 11, {0, 100, 250}, "a texture may change its size");
    const std::uint8_t levels[] = {9, 9, 9, 255, 9, 9, 9, 255, 30, 60, 90, 255};
    textures[0] = {105, {2, 1}, TextureFormat::rgba_levels, levels};
    const Program mipmapped = trial.prepare(
        {{"color = textureLod(input0, uv, 1.);", {{InputKind::texture, 0, Filter::mipmap}}}});
    trial.draw(mipmapped);
    trial.look();
    trial.expect(0, 0, {30, 60, 90}, "a texture may bring its own mipmaps");
}

void check_depth(Trial& trial) {
    const Program program =
        trial.prepare({{"color = texture(input0, uv); color.b = texture(input1, uv).r * color.a;",
                        {{InputKind::world_color}, {InputKind::world_depth}}}});
    constexpr std::uint32_t red = 0xff0000ff;
    constexpr std::uint32_t green = 0xff00ff00;
    // The upper half; then the left half, further off; then the right half, which winds the other
    // way and lies as deep as the first.
    const WorldVertex triangles[] = {
        {-9, 0, 0.6F, red},      {9, 0, 0.6F, red},      {0, 9, 0.6F, red},
        {0, -9, 0.2F, green},    {0, 9, 0.2F, green},    {-9, 0, 0.2F, green},
        {0.5F, -9, 0.6F, green}, {0.5F, 9, 0.6F, green}, {9, 0, 0.6F, green}};
    trial.frame.triangles = triangles;
    trial.draw(program);
    trial.look();
    trial.expect(2, 9, {0, 255, 51}, "x runs to the right, y runs up, and depth can be read");
    trial.expect(2, 2, {255, 0, 153}, "the nearer triangle wins, though it comes first");
    trial.expect(18, 2, {0, 255, 153}, "no face is culled, and the later wins a tie");
    trial.expect(12, 9, {0, 0, 0}, "where there is no triangle there are zeros");
    trial.frame.triangles = {};
    trial.draw(program);
    trial.expect_all({0, 0, 0}, "a frame with no triangles shows none");
}

void check_reload(Trial& trial) {
    Program program = trial.prepare({adding_pass()});
    trial.draw(program, 8);
    TrialPass changed = adding_pass();
    changed.body += "seen = seen.gbra;";
    changed.precision = Precision::full;
    auto coming = std::async(std::launch::async, [&] { return trial.prepare({changed}); });
    while (coming.wait_for(std::chrono::milliseconds(10)) != std::future_status::ready)
        trial.draw(program, 0);
    program = coming.get();
    trial.draw(program, 4);
    trial.expect_all({0, 0, 191}, "a program prepared on another thread takes over the targets");
}

} // namespace afterglow::render
