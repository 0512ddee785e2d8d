#include "files/gltf/surface.hpp"

#include <fmt/core.h>

#include <cmath>

namespace afterglow::geometry::gltf {
namespace {

// glTF multiplies colours in linear light. Its images, like the screen, are in sRGB.
float to_srgb(float value) {
    return value <= 0.0031308F ? value * 12.92F : 1.055F * std::pow(value, 1 / 2.4F) - 0.055F;
}

float to_linear(float value) {
    return value <= 0.04045F ? value / 12.92F : std::pow((value + 0.055F) / 1.055F, 2.4F);
}

glm::vec3 each_channel(float (*convert)(float), const glm::vec3& color) {
    return {convert(color.r), convert(color.g), convert(color.b)};
}

Tiling tiling_of(const Json& mode) {
    return mode == 33071 ? Tiling::clamp : mode == 33648 ? Tiling::mirror : Tiling::repeat;
}

template <typename Vector>
Vector mean_of(const Accessor& values, const Triangle& triangle) {
    return (values.at<Vector>(triangle[0]) + values.at<Vector>(triangle[1]) +
            values.at<Vector>(triangle[2])) /
           3.0F;
}

} // namespace

Surface::Surface(Document& document, const Json& primitive, const Vertices& vertices)
    : colors_(vertices.attribute("COLOR_0")) {
    if (!colors_)
        colors_ = vertices.attribute("COLOR"); // In glTF 1.
    const Json& reference = member(primitive, "material");
    if (reference.is_null())
        return;
    const Json& material = document.find("materials", reference);
    const Json& glossy = extension(material, "KHR_materials_pbrSpecularGlossiness");
    const Json& metallic = member(material, "pbrMetallicRoughness");
    const Json& common = extension(material, "KHR_materials_common");
    two_sided_ = member(material, "doubleSided") == true || member(common, "doubleSided") == true;
    if (reference.is_string()) {
        const Json& values = member(common.is_null() ? material : common, "values");
        if (member(values, "diffuse").is_array())
            base_ = numbers(values, "diffuse", base_);
    } else if (!glossy.is_null()) {
        base_ = numbers(glossy, "diffuseFactor", base_);
        use_texture(document, member(glossy, "diffuseTexture"), vertices);
    } else {
        base_ = numbers(metallic, "baseColorFactor", base_);
        use_texture(document, member(metallic, "baseColorTexture"), vertices);
    }
}

void Surface::use_texture(Document& document, const Json& use, const Vertices& vertices) {
    const Json& transform = extension(use, "KHR_texture_transform");
    if (!use.is_null())
        texture_places_ = vertices.attribute(
            fmt::format("TEXCOORD_{}", whole(transform, "texCoord", whole(use, "texCoord", 0))));
    if (!texture_places_)
        return;
    const Json& texture = document.find("textures", member(use, "index"));
    // Only an extension, such as that for WebP or KTX, gives this one an image.
    if (member(texture, "source").is_null()) {
        document.import().warn(
            fmt::format("`{}` is drawn without the colours of a texture", document.import().name()),
            "export its images as PNG or JPEG");
        return;
    }
    texture_ = document.image(member(texture, "source"));
    if (const Json& reference = member(texture, "sampler"); !reference.is_null()) {
        const Json& sampler = document.find("samplers", reference);
        tiling_ = {tiling_of(member(sampler, "wrapS")), tiling_of(member(sampler, "wrapT"))};
    }
    const glm::vec2 scale = numbers(transform, "scale", glm::vec2(1));
    const float angle = transform.is_null() ? 0 : transform.value("rotation", 0.0F);
    texture_transform_ = {scale.x * glm::vec2(std::cos(angle), -std::sin(angle)),
                          scale.y * glm::vec2(std::sin(angle), std::cos(angle)),
                          numbers(transform, "offset", glm::vec2(0))};
}

Paint Surface::paint(const Triangle& triangle) const {
    glm::vec3 color = base_;
    if (colors_)
        color *= mean_of<glm::vec3>(*colors_, triangle);
    if (texture_ && texture_places_) {
        const glm::vec2 middle =
            texture_transform_ * glm::vec3(mean_of<glm::vec2>(*texture_places_, triangle), 1);
        color *= each_channel(to_linear, texture_->at(middle, tiling_, false));
    }
    // White is the format's way to give no colour.
    return {.color = from_channels(each_channel(to_srgb, color) * 255.0F),
            .colored = base_ != glm::vec3(1) || colors_ || texture_,
            .two_sided = two_sided_};
}

} // namespace afterglow::geometry::gltf
