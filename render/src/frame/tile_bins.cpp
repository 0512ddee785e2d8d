#include "frame/tile_bins.hpp"

#include <cmath>
#include <utility>

namespace afterglow::render {
namespace {

constexpr int smallest_tile_shift = 3;
/// Tiles grow once a pool's lists would take more than both of these.
constexpr std::size_t free_texels = 1 << 20;
constexpr std::size_t copies_of_an_item = 8;

} // namespace

class TileBins::Grid {
public:
    Grid(Size size, int tile_shift)
        : shift(tile_shift), columns(static_cast<int>((size.width - 1) >> shift) + 1),
          rows(static_cast<int>((size.height - 1) >> shift) + 1),
          per_pixel_(std::ldexp(1.0F, -shift)), last_column_(static_cast<float>(columns - 1)),
          last_row_(static_cast<float>(rows - 1)) {}

    std::size_t tile_count() const { return static_cast<std::size_t>(columns) * rows; }

    /// At least as many as `for_each_tile` visits.
    std::size_t count_tiles(const Circle& circle) const {
        return static_cast<std::size_t>(column_at(circle.x + circle.radius) -
                                        column_at(circle.x - circle.radius) + 1) *
               (row_at(circle.y + circle.radius) - row_at(circle.y - circle.radius) + 1);
    }

    template <typename Visit>
    void for_each_tile(const Circle& circle, const Visit& visit) const {
        // The corners of its square are worth cutting off only for a large circle.
        const bool round = circle.radius * per_pixel_ > 1.5F && circle.radius < 1e6F;
        int first = column_at(circle.x - circle.radius);
        int last = column_at(circle.x + circle.radius);
        const int top = row_at(circle.y + circle.radius);
        for (int row = row_at(circle.y - circle.radius); row <= top; ++row) {
            if (round) {
                const auto bottom = static_cast<float>(row << shift);
                const float gap = std::max({bottom - circle.y, circle.y - bottom - side(), 0.0F});
                const float half =
                    std::sqrt(std::max((circle.radius - gap) * (circle.radius + gap), 0.0F));
                first = column_at(circle.x - half);
                last = column_at(circle.x + half);
            }
            for (int tile = row * columns + first; tile <= row * columns + last; ++tile)
                visit(tile);
        }
    }

    int shift;
    int columns;
    int rows;

private:
    float side() const { return static_cast<float>(1 << shift); }
    int column_at(float x) const {
        return static_cast<int>(std::min(std::max(x * per_pixel_, 0.0F), last_column_));
    }
    int row_at(float y) const {
        return static_cast<int>(std::min(std::max(y * per_pixel_, 0.0F), last_row_));
    }

    float per_pixel_;
    float last_column_;
    float last_row_;
};

void TileBins::begin(const PixelSpace& space, std::size_t texel_limit) {
    space_ = space;
    texel_limit_ = texel_limit;
    widest_entry_ = 0;
    tiles_.clear();
    items_.clear();
}

ListShape TileBins::add(const State& state, const PoolNeed& need, const PoolSource& source) {
    const std::uint32_t texels = need.texels();
    widest_entry_ = std::max<std::size_t>(widest_entry_, texels);
    if (!need.binned)
        return add_all(state, need, source);
    const std::span<const Circle> circles = find_visible(state, need, source);
    const Grid grid = choose_grid(circles, texels);

    // cursors[t] first counts the list of tile t, then runs from its beginning to its end, which
    // is where the next list begins.
    const auto first_tile = static_cast<std::int32_t>(tiles_.size());
    std::uint32_t* cursors = tiles_.extend(grid.tile_count() + 1) + 1;
    std::fill_n(cursors, grid.tile_count(), 0);
    for (const Circle& circle : circles)
        grid.for_each_tile(circle, [&](int tile) { cursors[tile] += texels; });
    auto end = static_cast<std::uint32_t>(items_.size());
    cursors[-1] = end;
    for (std::uint32_t& cursor : std::span(cursors, grid.tile_count()))
        end += std::exchange(cursor, end);

    items_.extend(end - items_.size());
    Texel* lists = items_.data();
    entry_.clear();
    Texel* entry = entry_.extend(texels);
    for (const Circle& circle : circles) {
        read_item(state, source, circle.slot, entry);
        grid.for_each_tile(circle, [&, head = *entry](int tile) {
            Texel* copy = lists + std::exchange(cursors[tile], cursors[tile] + texels);
            *copy = head;
            for (std::uint32_t texel = 1; texel < texels; ++texel)
                copy[texel] = entry[texel];
        });
    }
    return {first_tile, grid.columns, grid.rows, grid.shift};
}

void TileBins::end() {
    // A loop fetches one entry past its list.
    std::fill_n(items_.extend(widest_entry_), widest_entry_, Texel{});
}

ListShape TileBins::add_all(const State& state, const PoolNeed& need, const PoolSource& source) {
    const Pool& pool = *source.pool;
    const auto begin = static_cast<std::int32_t>(items_.size());
    for (Slot slot = first_slot; slot < state.header(pool).end; ++slot) {
        if (state.alive(pool, slot))
            read_item(state, source, slot, items_.extend(need.texels()));
    }
    return {begin, static_cast<std::int32_t>(items_.size()), 0, 0};
}

std::span<const TileBins::Circle> TileBins::find_visible(const State& state, const PoolNeed& need,
                                                         const PoolSource& source) {
    std::array<const float*, 4> columns{};
    for (std::size_t index = 0; index < source.circle_fields; ++index)
        columns[index] = state.column(*source.fields[index]);
    const auto [xs, ys, radii, reaches] = columns;
    const std::uint32_t* statuses = state.statuses(*source.pool);
    const Slot end = state.header(*source.pool).end;
    const PixelSpace space = space_;
    const float half_width = static_cast<float>(space.size.width) / 2;
    const float half_height = static_cast<float>(space.size.height) / 2;

    circles_.clear();
    Circle* circles = circles_.extend(end);
    std::size_t count = 0;
    for (Slot slot = first_slot; slot < end; ++slot) {
        const float x = (xs[slot] - space.view_x) * space.pixels_per_unit;
        const float y = (ys[slot] - space.view_y) * space.pixels_per_unit;
        const float own = need.margin + (radii != nullptr ? radii[slot] : 0) +
                          (reaches != nullptr ? reaches[slot] : 0);
        // One pixel for the soft edge, and a little for the shader's rounding.
        const float radius = std::min(own * space.pixels_per_unit * 1.00001F + 1.05F, 1e30F);
        circles[count] = {x + half_width, y + half_height, radius, slot};
        // No branch, since visibility is often as good as random. NaN fails every test.
        count += static_cast<int>(statuses[slot] == alive_status) & static_cast<int>(radius >= 0) &
                 static_cast<int>(std::abs(x) <= half_width + radius) &
                 static_cast<int>(std::abs(y) <= half_height + radius);
    }
    return {circles, count};
}

TileBins::Grid TileBins::choose_grid(std::span<const Circle> circles, std::size_t texels) const {
    const std::size_t wanted = std::max(free_texels / texels, copies_of_an_item * circles.size());
    const std::size_t room = (texel_limit_ - std::min(texel_limit_, items_.size())) / 2 / texels;
    for (int shift = smallest_tile_shift;; ++shift) {
        const Grid grid(space_.size, shift);
        std::size_t entries = 0;
        for (const Circle& circle : circles)
            entries += grid.count_tiles(circle);
        if (grid.tile_count() == 1 || (entries > 0 && entries <= std::min(wanted, room)))
            return grid;
    }
}

void TileBins::read_item(const State& state, const PoolSource& source, Slot slot,
                         Texel* entry) const {
    for (std::size_t index = 0; index < source.fields.size(); ++index)
        entry[index / 4].values[index % 4] = state.column(*source.fields[index])[slot];
}

TexelBuffer TileBins::tiles() const {
    return {TexelFormat::r32ui, tiles_.bytes()};
}

TexelBuffer TileBins::items() const {
    return {TexelFormat::rgba32f, items_.bytes()};
}

} // namespace afterglow::render
