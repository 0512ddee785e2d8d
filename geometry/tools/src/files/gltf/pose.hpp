// Where a primitive's vertices stand in the scene, at rest: moved by the weights of their morph
// targets, and then by their joints or else by their node.
#pragma once

#include "files/gltf/nodes.hpp"
#include "files/gltf/vertices.hpp"

namespace afterglow::geometry::gltf {

/// One showing of a primitive.
struct Instance {
    const Json& node;
    const Json& mesh;
    const Json& primitive;
    const glm::mat4& transform;
};

class Pose {
public:
    /// The vertices must have positions.
    Pose(Document& document, Skins& skins, const Instance& instance, const Vertices& vertices);

    std::size_t vertex_count() const { return positions_.count(); }
    /// Anticlockwise from the front, even if the transform mirrors them.
    std::array<glm::vec3, 3> corners(const Triangle& triangle) const;

private:
    glm::mat4 transform_of(std::size_t vertex) const;

    Import& import_;
    glm::mat4 node_transform_;
    Accessor positions_;
    std::vector<std::pair<float, Accessor>> morphs_;
    /// Joints and their weights, four of each to a vertex.
    std::vector<std::pair<Accessor, Accessor>> influences_;
    std::vector<glm::mat4> joint_transforms_;
};

} // namespace afterglow::geometry::gltf
