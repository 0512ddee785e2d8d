#include "files/gltf/vertices.hpp"

#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>
#include <fmt/core.h>

namespace afterglow::geometry::gltf {
namespace {

// Values of `mode`.
constexpr std::size_t triangle_list = 4;
constexpr std::size_t triangle_strip = 5;
constexpr std::size_t triangle_fan = 6;

/// Draco makes room for the counts that its data states, however short that is. They follow the
/// header and any metadata.
void check_draco_counts(draco::DecoderBuffer buffer, const Import& import) {
    draco::DracoHeader header{};
    if (!draco::PointCloudDecoder::DecodeHeader(&buffer, &header).ok())
        throw Error("its Draco data is damaged");
    if (header.version_major != 2 || header.version_minor != 2)
        throw Error("its Draco data is not of version 2.2, as glTF requires");
    draco::GeometryMetadata metadata;
    const bool edgebreaker = header.encoder_method == draco::MESH_EDGEBREAKER_ENCODING;
    std::uint8_t traversal = 0;
    std::uint32_t faces = 0;
    std::uint32_t points = 0;
    if (((header.flags & METADATA_FLAG_MASK) != 0 &&
         !draco::MetadataDecoder().DecodeGeometryMetadata(&buffer, &metadata)) ||
        (edgebreaker && !buffer.Decode(&traversal)) ||
        !draco::DecodeVarint(edgebreaker ? &points : &faces, &buffer) ||
        !draco::DecodeVarint(edgebreaker ? &faces : &points, &buffer))
        throw Error("its Draco data is damaged");
    import.expect_triangles(std::max(faces, points / 3));
}

std::unique_ptr<draco::Mesh> unpack_draco(std::string_view bytes, const Import& import) {
    draco::DecoderBuffer buffer;
    buffer.Init(bytes.data(), bytes.size());
    check_draco_counts(buffer, import);
    auto mesh = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (!mesh.ok())
        throw Error(fmt::format("its Draco data is damaged: {}", mesh.status().error_msg()));
    return std::move(mesh).value();
}

/// Whole numbers stay whole, since the accessor says whether they are normalized.
std::vector<float> draco_values(draco::Mesh& mesh, std::size_t id, std::size_t width) {
    const int place = mesh.GetAttributeIdByUniqueId(id);
    if (place < 0)
        throw Error("its Draco data lacks an attribute");
    draco::PointAttribute& attribute = *mesh.attribute(place);
    attribute.set_normalized(false);
    std::vector<float> values(mesh.num_points() * width);
    for (draco::PointIndex point(0); point < mesh.num_points(); ++point) {
        const draco::AttributeValueIndex value = attribute.mapped_index(point);
        if (value.value() >= attribute.size() ||
            !attribute.ConvertValue(value, static_cast<std::int8_t>(width),
                                    &values[point.value() * width]))
            throw Error("its Draco data is damaged");
    }
    return values;
}

} // namespace

Vertices::Vertices(Document& document, const Json& primitive)
    : document_(document), primitive_(primitive),
      compression_(extension(primitive, "KHR_draco_mesh_compression")),
      mode_(whole(primitive, "mode", triangle_list)) {
    if (mode_ < triangle_list || mode_ > triangle_fan ||
        member(member(primitive, "attributes"), "POSITION").is_null())
        return;
    if (!compression_.is_null()) {
        unpacked_ = unpack_draco(
            document.bytes_of(document.find("bufferViews", member(compression_, "bufferView"))),
            document.import());
        mode_ = triangle_list;
        corner_count_ = std::size_t{3} * unpacked_->num_faces();
        document.import().spend(corner_count_ + unpacked_->num_points());
    } else if (const Json& indices = member(primitive, "indices"); !indices.is_null()) {
        corner_count_ = indices_.emplace(document, indices).count();
    } else {
        corner_count_ =
            Accessor(document, member(member(primitive, "attributes"), "POSITION")).count();
    }
}

Vertices::~Vertices() = default;

std::optional<Accessor> Vertices::attribute(const std::string& name) const {
    const Json& reference = member(member(primitive_, "attributes"), name.c_str());
    if (reference.is_null())
        return std::nullopt;
    Accessor accessor(document_, reference);
    if (name.starts_with("COLOR"))
        accessor.normalize();
    if (const Json& ids = member(compression_, "attributes"); unpacked_ && ids.contains(name))
        accessor.replace(unpacked_->num_points(),
                         draco_values(*unpacked_, whole(ids, name.c_str()), accessor.width()));
    return accessor;
}

std::size_t Vertices::triangle_count() const {
    return mode_ == triangle_list || corner_count_ < 3 ? corner_count_ / 3 : corner_count_ - 2;
}

Triangle Vertices::triangle(std::size_t index) const {
    if (unpacked_) {
        const draco::Mesh::Face& face = unpacked_->face(draco::FaceIndex(index));
        return {face[0].value(), face[1].value(), face[2].value()};
    }
    const std::size_t odd = index % 2;
    Triangle corners = mode_ == triangle_list    ? Triangle{3 * index, 3 * index + 1, 3 * index + 2}
                       : mode_ == triangle_strip ? Triangle{index + odd, index + 1 - odd, index + 2}
                                                 : Triangle{0, index + 1, index + 2};
    if (indices_)
        for (std::size_t& corner : corners)
            corner = indices_->whole_at(corner);
    return corners;
}

} // namespace afterglow::geometry::gltf
