#include "passes/default_shader.hpp"

#include "glsl/vocabulary.hpp"
#include "rewrite/pool_loops.hpp"

#include <fmt/core.h>

namespace afterglow::render {
namespace {

constexpr std::string_view default_pattern = R"(#include <afterglow.glsl>
void mainImage(out vec4 color, in vec2 fragCoord) {{
    vec2 p = game_point(fragCoord);
    vec3 light = previous(fragCoord).rgb * fade(.04);
    {}
    color = vec4(light, 1);
}}
void finish(inout vec4 color, in vec2 fragCoord) {{
    color.rgb = lighten(world(fragCoord).rgb, min(color.rgb, 1.));
}})";

constexpr std::string_view disc_pattern = R"(each({pool}, item, p, {margin}) {{
        float d = sd_circle(p - vec2(item.x, item.y), {radius});
        vec3 tint = {tint};
        light = max(light, mix(.6 * tint * glow(d, {margin}), .2 + tint, fill(d)));
    }})";

bool is_flat(const Pool& pool) {
    return glsl::is_identifier(pool.name) && pool.find_field("x") != nullptr &&
           pool.find_field("y") != nullptr && pool.find_field("mesh") == nullptr;
}

std::string disc_loop(const Pool& pool, std::size_t number) {
    // A wide glow around each of very many items would cost more than it shows.
    const bool crowded = pool.capacity > 2000;
    std::string tint = fmt::format("hsv({}, .75, 1.)", 0.55F + 0.382F * static_cast<float>(number));
    if (pool.find_field("color") != nullptr)
        tint = "item.color >= 255. ? rgb(item.color) : " + tint;
    const char* fallback_radius = crowded ? ".008" : ".02";
    const bool sized = pool.find_field("radius") != nullptr;
    return fmt::format(disc_pattern, fmt::arg("pool", pool.name), fmt::arg("tint", tint),
                       fmt::arg("margin", crowded ? ".012" : ".06"),
                       fmt::arg("radius", sized ? "item.radius" : fallback_radius));
}

} // namespace

std::string default_shader_source(const ScriptNames& script) {
    std::string loops;
    std::size_t count = 0;
    for (std::size_t index = 0; script.layout && index < script.layout->pools.size(); ++index) {
        const Pool& pool = script.layout->pools[index];
        if (is_flat(pool) && count < max_pool_loops)
            loops += disc_loop(pool, count++);
    }
    return fmt::format(default_pattern, loops);
}

} // namespace afterglow::render
