#include "image/premultiplied.hpp"

#include "afterglow/render/frame_plan.hpp"

#include <array>

namespace afterglow::render {
namespace {

constexpr std::size_t pixel_bytes = 4;
using Sum = std::array<std::uint64_t, pixel_bytes>;

/// The first of `pixels` that lies under a texel, of `texels` that share them out.
std::size_t first_pixel(std::size_t texel, std::size_t texels, std::size_t pixels) {
    return texel * pixels / texels;
}

/// Makes one mipmap from the rows of the full-size image, as they come.
class LevelWriter {
public:
    LevelWriter(Size image, std::uint32_t level, std::uint8_t* texels)
        : image_(image), size_(level_size(image, level)), next_(texels), sums_(size_.width) {
        for (std::size_t column = 0; column <= size_.width; ++column)
            edges_.push_back(first_pixel(column, size_.width, image.width));
    }

    /// `totals[x]` is the sum of the pixels of row `y` that are left of `x`.
    void add_row(std::size_t y, std::span<const Sum> totals) {
        for (std::size_t column = 0; column < sums_.size(); ++column) {
            const Sum& left = totals[edges_[column]];
            const Sum& right = totals[edges_[column + 1]];
            for (std::size_t part = 0; part < pixel_bytes; ++part)
                sums_[column][part] += right[part] - left[part];
        }
        if (y + 1 == first_pixel(row_ + 1, size_.height, image_.height))
            write_row(y + 1 - first_pixel(row_++, size_.height, image_.height));
    }

private:
    void write_row(std::size_t height) {
        for (std::size_t column = 0; column < sums_.size(); ++column) {
            const std::size_t count = height * (edges_[column + 1] - edges_[column]);
            for (const std::uint64_t sum : sums_[column])
                *next_++ = static_cast<std::uint8_t>((sum + count / 2) / count);
            sums_[column] = {};
        }
    }

    Size image_;
    Size size_;
    std::uint8_t* next_;
    std::size_t row_ = 0;
    std::vector<Sum> sums_;
    std::vector<std::size_t> edges_;
};

} // namespace

Image premultiplied(const Image& image) {
    const Size size = image.size;
    std::vector<std::uint8_t> levels(level_offset(size, level_count(size)));
    std::vector<LevelWriter> writers;
    for (std::uint32_t level = 1; level < level_count(size); ++level)
        writers.emplace_back(size, level, levels.data() + level_offset(size, level));

    std::vector<Sum> totals(size.width + 1);
    const std::uint8_t* pixel = image.pixels.data();
    std::uint8_t* copy = levels.data();
    for (std::size_t y = 0; y < size.height; ++y) {
        for (std::size_t x = 0; x < size.width; ++x, pixel += pixel_bytes, copy += pixel_bytes) {
            const unsigned alpha = pixel[3];
            const auto weigh = [&](unsigned color) { return (color * alpha + 127) / 255; };
            const Sum weighed = {weigh(pixel[0]), weigh(pixel[1]), weigh(pixel[2]), alpha};
            for (std::size_t part = 0; part < pixel_bytes; ++part) {
                copy[part] = static_cast<std::uint8_t>(weighed[part]);
                totals[x + 1][part] = totals[x][part] + weighed[part];
            }
        }
        for (LevelWriter& writer : writers)
            writer.add_row(y, totals);
    }
    return {size, std::move(levels), new_texture_revision()};
}

} // namespace afterglow::render
