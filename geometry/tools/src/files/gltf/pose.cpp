#include "files/gltf/pose.hpp"

#include <fmt/core.h>
#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>

namespace afterglow::geometry::gltf {
namespace {

constexpr int max_influence_sets = 16;

} // namespace

Pose::Pose(Document& document, Skins& skins, const Instance& instance, const Vertices& vertices)
    : import_(document.import()), node_transform_(instance.transform),
      positions_(vertices.attribute("POSITION").value()) {
    const Json& targets = member(instance.primitive, "targets");
    const Json& weights =
        member(instance.node.contains("weights") ? instance.node : instance.mesh, "weights");
    for (std::size_t index = 0; index < std::min(targets.size(), weights.size()); ++index) {
        import_.spend(1);
        const Json& shifts = member(targets.at(index), "POSITION");
        if (const auto weight = weights.at(index).get<float>(); weight != 0 && !shifts.is_null())
            morphs_.emplace_back(weight, Accessor(document, shifts));
    }

    const Json& skin = member(instance.node, "skin");
    for (int set = 0; skin.is_number() && set < max_influence_sets; ++set) {
        std::optional<Accessor> joints = vertices.attribute(fmt::format("JOINTS_{}", set));
        std::optional<Accessor> shares = vertices.attribute(fmt::format("WEIGHTS_{}", set));
        if (!joints || !shares)
            break;
        influences_.emplace_back(std::move(*joints), std::move(*shares));
    }
    if (!influences_.empty())
        joint_transforms_ = skins.joint_transforms(skin);
}

/// The format has a skinned vertex ignore the transform of its own node.
glm::mat4 Pose::transform_of(std::size_t vertex) const {
    glm::mat4 sum(0);
    float total = 0;
    for (const auto& [all_joints, all_weights] : influences_) {
        const auto joints = all_joints.at<glm::vec4>(vertex);
        const auto weights = all_weights.at<glm::vec4>(vertex);
        for (int which = 0; which < 4; ++which) {
            if (weights[which] == 0)
                continue;
            if (to_index(joints[which]) >= joint_transforms_.size())
                throw Error(fmt::format("its skin has no joint {}", joints[which]));
            sum += weights[which] * joint_transforms_[to_index(joints[which])];
            total += weights[which];
        }
    }
    return total > 0 ? sum / total : node_transform_;
}

std::array<glm::vec3, 3> Pose::corners(const Triangle& triangle) const {
    import_.spend(1 + morphs_.size());
    std::array<glm::vec3, 3> corners{};
    glm::mat4 transform;
    for (std::size_t corner = 0; corner < corners.size(); ++corner) {
        auto point = positions_.at<glm::vec3>(triangle[corner]);
        for (const auto& [weight, shifts] : morphs_)
            point += weight * shifts.at<glm::vec3>(triangle[corner]);
        // Summed in a fixed order, since the last bit of a corner can reach the state.
        transform = transform_of(triangle[corner]);
        corners[corner] =
            transform[0] * point.x + transform[1] * point.y + transform[2] * point.z + transform[3];
    }
    if (determinant(glm::mat3(transform)) < 0)
        std::swap(corners[0], corners[2]);
    return corners;
}

} // namespace afterglow::geometry::gltf
