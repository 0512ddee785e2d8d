#include "world/polygon.hpp"

namespace afterglow::render {

void Polygon::cut(const glm::vec3& normal, float least) {
    std::array<float, std::tuple_size_v<decltype(corners_)>> inside;
    std::size_t kept = 0;
    for (std::size_t index = 0; index < count_; ++index) {
        inside[index] = dot(normal, corners_[index]) - least;
        kept += inside[index] >= 0 ? 1 : 0;
    }
    if (kept == 0 || kept == count_) {
        count_ = kept;
        return;
    }
    const Polygon whole = *this;
    count_ = 0;
    for (std::size_t from = 0; from < whole.count_ && count_ + 2 <= corners_.size(); ++from) {
        const std::size_t to = from + 1 == whole.count_ ? 0 : from + 1;
        if (inside[from] >= 0)
            corners_[count_++] = whole.corners_[from];
        if ((inside[from] >= 0) == (inside[to] >= 0))
            continue;
        // From the inner end, so that two polygons with this edge get the very same point.
        const std::size_t in = inside[from] >= 0 ? from : to;
        const std::size_t out = from + to - in;
        corners_[count_++] = whole.corners_[in] + (whole.corners_[out] - whole.corners_[in]) *
                                                      (inside[in] / (inside[in] - inside[out]));
    }
}

void Polygon::cut(const geometry::Box<2>& area) {
    cut({1, 0, 0}, area.low.x);
    cut({-1, 0, 0}, -area.high.x);
    cut({0, 0, 1}, area.low.y);
    cut({0, 0, -1}, -area.high.y);
}

} // namespace afterglow::render
