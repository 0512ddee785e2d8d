// A list of numbers or vectors in a glTF buffer, of any of the types that the format and
// KHR_mesh_quantization allow.
#pragma once

#include "files/gltf/document.hpp"

namespace afterglow::geometry::gltf {

/// A value that is no index gives one past the end of any list.
inline std::size_t to_index(double value) {
    return static_cast<std::size_t>(value >= 0 && value < 0x1p32 ? value : 0x1p32);
}

class Accessor {
public:
    /// Throws an Error unless all its elements lie within their buffer.
    Accessor(Document& document, const Json& reference);

    std::size_t count() const { return count_; }
    /// Makes whole numbers stand for fractions, whether or not the file says that they do.
    void normalize();
    /// Takes `count` elements in place of those in the buffer. They are normalized as those would
    /// be.
    void replace(std::size_t count, std::vector<float> values);
    /// The components in each element.
    std::size_t width() const { return width_; }

    /// The element's first components, with zeros for those that it lacks. Throws an Error if there
    /// is no such element.
    template <typename Vector>
    Vector at(std::size_t index) const {
        Vector value(0);
        read(index, {reinterpret_cast<float*>(&value), sizeof value / sizeof(float)});
        return value;
    }
    /// For indices, which a float could not hold.
    std::size_t whole_at(std::size_t index) const;

private:
    /// Elements of one type at equal steps.
    struct Run {
        std::string_view bytes; ///< Empty if all are 0.
        std::size_t type = 0;
        std::size_t stride = 0;

        double component(std::size_t index, std::size_t which) const;
    };

    static Run run_in(Document& document, const Json& owner, std::size_t type, std::size_t width,
                      std::size_t count);
    void read(std::size_t index, std::span<float> components) const;
    std::pair<const Run&, std::size_t> locate(std::size_t index) const;

    std::size_t count_ = 0;
    std::size_t width_ = 0;
    double unit_ = 0; ///< The value that stands for 1 if it is normalized, or else 0.
    Run elements_;
    std::unique_ptr<const std::vector<float>> replaced_;
    // A sparse accessor overrides some elements.
    std::size_t sparse_count_ = 0;
    Run sparse_indices_;
    Run sparse_values_;
};

} // namespace afterglow::geometry::gltf
