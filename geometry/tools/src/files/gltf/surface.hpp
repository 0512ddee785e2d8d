// The colours of a primitive's triangles: the product of its material's base colour, the texel at
// each triangle's middle, and the mean of its corners' colours.
#pragma once

#include "files/gltf/vertices.hpp"

#include <glm/mat3x2.hpp>

namespace afterglow::geometry::gltf {

class Surface {
public:
    Surface(Document& document, const Json& primitive, const Vertices& vertices);

    Paint paint(const Triangle& triangle) const;

private:
    void use_texture(Document& document, const Json& use, const Vertices& vertices);

    glm::vec3 base_{1};
    bool two_sided_ = false;
    std::optional<Accessor> colors_;
    std::shared_ptr<const Texture> texture_;
    std::optional<Accessor> texture_places_;
    glm::mat3x2 texture_transform_{1};
    std::array<Tiling, 2> tiling_{};
};

} // namespace afterglow::geometry::gltf
