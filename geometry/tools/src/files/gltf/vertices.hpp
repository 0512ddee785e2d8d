// The attributes and the order of one primitive's vertices, unpacked if Draco has compressed them.
#pragma once

#include "files/gltf/accessor.hpp"

namespace draco {
class Mesh;
}

namespace afterglow::geometry::gltf {

class Vertices {
public:
    Vertices(Document& document, const Json& primitive);
    ~Vertices();

    /// By a name such as "POSITION". A `COLOR` is from 0 to 1 whatever its type.
    std::optional<Accessor> attribute(const std::string& name) const;
    /// 0 for points and lines.
    std::size_t triangle_count() const;
    Triangle triangle(std::size_t index) const;

private:
    Document& document_;
    const Json& primitive_;
    const Json& compression_;
    std::unique_ptr<draco::Mesh> unpacked_;
    std::optional<Accessor> indices_;
    std::size_t corner_count_ = 0;
    std::size_t mode_;
};

} // namespace afterglow::geometry::gltf
