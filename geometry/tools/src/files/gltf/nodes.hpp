// Where the nodes of a glTF file stand when no animation moves them.
#pragma once

#include "files/gltf/document.hpp"

#include <glm/mat4x4.hpp>

namespace afterglow::geometry::gltf {

/// Is given a node, and its transform into the scene's coordinates.
using NodeVisitor = std::function<void(const Json& node, const glm::mat4& transform)>;

/// The nodes of the scene that the file shows, each before its children.
void visit_scene(Document& document, const NodeVisitor& visit);

class Skins {
public:
    explicit Skins(Document& document) : document_(document) {}

    /// For each joint of an element of "skins", what takes a vertex that follows it into the scene.
    std::vector<glm::mat4> joint_transforms(const Json& reference);

private:
    void place_all_nodes();

    Document& document_;
    std::map<const Json*, glm::mat4> placed_;
};

} // namespace afterglow::geometry::gltf
