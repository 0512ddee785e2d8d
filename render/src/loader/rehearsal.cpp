#include "loader/rehearsal.hpp"

#include "loader/open_plugin.hpp"
#include "loader/prepared_passes.hpp"
#include "loader/validation.hpp"

namespace afterglow::render {
namespace {

constexpr std::uint8_t miniature_pixels[4 * 4 * 4] = {};

Size miniature(Size size) {
    return {std::has_single_bit(size.width) ? 4U : 3U, std::has_single_bit(size.height) ? 4U : 3U};
}

} // namespace

void Rehearsal::observe(const Frame& frame) {
    const std::scoped_lock lock(mutex_);
    shape_.scene = miniature(frame.scene);
    shape_.buffers.clear();
    for (const TexelBuffer& buffer : frame.buffers)
        shape_.buffers.push_back({buffer.format});
    shape_.textures.clear();
    for (const Texture& texture : frame.textures)
        shape_.textures.push_back({1, miniature(texture.size), texture.format, miniature_pixels});
}

void Rehearsal::perform(const Plugin& table, const Host& host, const Program& program) {
    std::unique_lock lock(mutex_);
    const Shape shape = shape_;
    lock.unlock();
    if (shape.scene.empty())
        return;
    const Frame frame{.present = false,
                      .scene = shape.scene,
                      .buffers = shape.buffers,
                      .textures = shape.textures};
    try {
        OpenPlugin understudy(table, host);
        validate_frame(frame, &program->plan, understudy.device());
        understudy.draw(program, frame, nullptr);
        understudy.wait();
    } catch (const Error&) {
        return;
    }
}

} // namespace afterglow::render
