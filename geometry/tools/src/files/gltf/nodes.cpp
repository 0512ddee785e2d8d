#include "files/gltf/nodes.hpp"

#include "files/gltf/accessor.hpp"

#include <fmt/core.h>
#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>

#include <set>

namespace afterglow::geometry::gltf {
namespace {

constexpr int max_node_depth = 1000;

glm::mat4 own_transform(const Json& node) {
    const glm::mat4 identity(1);
    if (!member(node, "matrix").is_null())
        return numbers(node, "matrix", identity);
    const glm::vec4 turn = numbers(node, "rotation", glm::vec4(0, 0, 0, 1));
    return translate(identity, numbers(node, "translation", glm::vec3(0))) *
           mat4_cast(glm::quat(turn.w, turn.x, turn.y, turn.z)) *
           scale(identity, numbers(node, "scale", glm::vec3(1)));
}

void visit_node(Document& document, const Json& node, const glm::mat4& parent, int depth,
                const NodeVisitor& visit) {
    if (depth > max_node_depth)
        throw Error(
            fmt::format("its nodes form a loop, or nest more than {} deep", max_node_depth));
    document.import().spend(1);
    const glm::mat4 transform = parent * own_transform(node);
    visit(node, transform);
    for (const Json& child : member(node, "children"))
        visit_node(document, document.find("nodes", child), transform, depth + 1, visit);
}

} // namespace

void visit_scene(Document& document, const NodeVisitor& visit) {
    const Json& scenes = member(document.root(), "scenes");
    if (scenes.empty())
        throw Error("it has no scene");
    const Json& shown = member(document.root(), "scene");
    const Json& scene = shown.is_null() ? scenes.front() : document.find("scenes", shown);
    for (const Json& root : member(scene, "nodes"))
        visit_node(document, document.find("nodes", root), glm::mat4(1), 1, visit);
}

/// Some exporters leave the joints out of the scene, so this goes by every tree of the file.
void Skins::place_all_nodes() {
    const Json& nodes = member(document_.root(), "nodes");
    std::set<const Json*> children;
    for (const Json& node : nodes)
        for (const Json& child : member(node, "children"))
            children.insert(&document_.find("nodes", child));
    for (const Json& root : nodes) {
        if (!children.contains(&root))
            visit_node(
                document_, root, glm::mat4(1), 1,
                [&](const Json& node, const glm::mat4& place) { placed_[&node] = place; });
    }
}

std::vector<glm::mat4> Skins::joint_transforms(const Json& reference) {
    if (placed_.empty())
        place_all_nodes();
    const Json& skin = document_.find("skins", reference);
    std::optional<Accessor> inverse_binds;
    if (const Json& matrices = member(skin, "inverseBindMatrices"); !matrices.is_null())
        inverse_binds.emplace(document_, matrices);
    std::vector<glm::mat4> transforms;
    for (const Json& joint : member(skin, "joints")) {
        document_.import().spend(1);
        const auto place = placed_.find(&document_.find("nodes", joint));
        if (place == placed_.end())
            throw Error("its nodes form a loop");
        transforms.push_back(inverse_binds
                                 ? place->second * inverse_binds->at<glm::mat4>(transforms.size())
                                 : place->second);
    }
    return transforms;
}

} // namespace afterglow::geometry::gltf
