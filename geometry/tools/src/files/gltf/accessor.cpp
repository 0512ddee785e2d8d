#include "files/gltf/accessor.hpp"

#include "files/scanning.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

namespace afterglow::geometry::gltf {
namespace {

constexpr std::size_t float_type = 5126;

/// Calls `use` with a zero of the type that a `componentType` stands for.
template <typename Use>
auto with_component_type(std::size_t type, const Use& use) {
    switch (type) {
    case 5120:
        return use(std::int8_t{});
    case 5121:
        return use(std::uint8_t{});
    case 5122:
        return use(std::int16_t{});
    case 5123:
        return use(std::uint16_t{});
    case 5125:
        return use(std::uint32_t{});
    case float_type:
        return use(float{});
    default:
        throw Error(fmt::format("{} is no `componentType`", type));
    }
}

std::size_t width_of(const Json& type) {
    for (const auto& [name, width] :
         {std::pair{"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT4", 16}})
        if (type == name)
            return width;
    throw Error("an accessor has the wrong `type`");
}

} // namespace

Accessor::Run Accessor::run_in(Document& document, const Json& owner, std::size_t type,
                               std::size_t width, std::size_t count) {
    const std::size_t size =
        width * with_component_type(type, [](auto zero) { return sizeof zero; });
    if (member(owner, "bufferView").is_null() || count == 0)
        return {.type = type};
    const Json& view = document.find("bufferViews", member(owner, "bufferView"));
    const std::string_view bytes = document.bytes_of(view);
    // glTF 1 has the stride in the accessor.
    const std::size_t stride =
        std::max(size, whole(view, "byteStride", whole(owner, "byteStride", 0)));
    const std::size_t offset = whole(owner, "byteOffset", 0);
    if (offset + size > bytes.size() || (bytes.size() - offset - size) / stride < count - 1)
        throw Error("an accessor reaches past the end of its `bufferView`");
    return {bytes.substr(offset), type, stride};
}

double Accessor::Run::component(std::size_t index, std::size_t which) const {
    return with_component_type(
        type,
        [&]<typename Number>(Number zero) -> double {
            return bytes.empty() ? zero
                                 : stored_at<Number>(bytes, index * stride + which * sizeof zero);
        });
}

Accessor::Accessor(Document& document, const Json& reference) {
    const Json& source = document.find("accessors", reference);
    const std::size_t type = whole(source, "componentType");
    count_ = whole(source, "count");
    width_ = width_of(member(source, "type"));
    elements_ = run_in(document, source, type, width_, count_);
    if (member(source, "normalized") == true)
        normalize();
    if (const Json& sparse = member(source, "sparse"); !sparse.is_null()) {
        const Json& indices = member(sparse, "indices");
        sparse_count_ = whole(sparse, "count");
        sparse_indices_ =
            run_in(document, indices, whole(indices, "componentType"), 1, sparse_count_);
        sparse_values_ = run_in(document, member(sparse, "values"), type, width_, sparse_count_);
    }
}

void Accessor::normalize() {
    unit_ = with_component_type(
        elements_.type,
        []<typename Number>(Number) -> double {
            return std::is_integral_v<Number> ? std::numeric_limits<Number>::max() : 0;
        });
}

void Accessor::replace(std::size_t count, std::vector<float> values) {
    count_ = count;
    sparse_count_ = 0;
    replaced_ = std::make_unique<const std::vector<float>>(std::move(values));
    elements_ = {{reinterpret_cast<const char*>(replaced_->data()), count * width_ * sizeof(float)},
                 float_type,
                 width_ * sizeof(float)};
}

std::pair<const Accessor::Run&, std::size_t> Accessor::locate(std::size_t index) const {
    if (index >= count_)
        throw Error(fmt::format("it needs element {} of an accessor of {}", index, count_));
    // Sparse indices are in rising order.
    for (std::size_t low = 0, high = sparse_count_; low < high;) {
        const std::size_t middle = (low + high) / 2;
        const double found = sparse_indices_.component(middle, 0);
        if (found == static_cast<double>(index))
            return {sparse_values_, middle};
        if (found < static_cast<double>(index))
            low = middle + 1;
        else
            high = middle;
    }
    return {elements_, index};
}

void Accessor::read(std::size_t index, std::span<float> components) const {
    const auto [run, place] = locate(index);
    for (std::size_t which = 0; which < std::min(width_, components.size()); ++which) {
        const double value = run.component(place, which);
        components[which] = static_cast<float>(unit_ > 0 ? std::max(value / unit_, -1.0) : value);
    }
}

std::size_t Accessor::whole_at(std::size_t index) const {
    const auto [run, place] = locate(index);
    return to_index(run.component(place, 0));
}

} // namespace afterglow::geometry::gltf
