#include "frame/shader_textures.hpp"

#include "image/premultiplied.hpp"

#include <utility>

namespace afterglow::render {

void ShaderTextures::use(const Shader& shader, const Wiring& wiring) {
    std::map<std::uint64_t, Image> earlier = std::exchange(copies_, {});
    reads_keyboard_ = reads_keyboard(shader);
    images_.clear();
    for (std::size_t index = 0; index < wiring.images.size(); ++index) {
        const Image& image = *wiring.images[index];
        if (!shader->needs.images[index].premultiplied) {
            images_.push_back(image.texture());
            continue;
        }
        copies_.insert(earlier.extract(image.revision));
        Image& copy = copies_[image.revision];
        if (copy.pixels.empty())
            copy = premultiplied(image);
        images_.push_back(
            {copy.revision, copy.size, TextureFormat::rgba_levels, copy.pixels.data()});
    }
}

void ShaderTextures::show(const Keyboard& keyboard) {
    if (!keys_.pixels.empty() && keyboard == shown_keyboard_)
        return;
    shown_keyboard_ = keyboard;
    keys_.size = {static_cast<std::uint32_t>(keyboard.held.size()), 3};
    keys_.revision = new_texture_revision();
    keys_.pixels.clear();
    for (const Keyboard::Keys& row : {keyboard.held, keyboard.pressed, keyboard.toggled}) {
        for (std::size_t key = 0; key < row.size(); ++key) {
            const std::uint8_t red = row[key] ? 255 : 0;
            keys_.pixels.insert(keys_.pixels.end(), {red, 0, 0, 255});
        }
    }
}

void ShaderTextures::list(const FrameInput& input, std::vector<Texture>& textures) {
    if (reads_keyboard_)
        show(input.keyboard);
    textures.resize(first_image_texture);
    const Texture& minimap = input.world.minimap;
    textures[minimap_texture] = minimap.pixels != nullptr ? minimap : black_.texture();
    textures[keyboard_texture] = (reads_keyboard_ ? keys_ : black_).texture();
    textures.insert(textures.end(), images_.begin(), images_.end());
}

} // namespace afterglow::render
