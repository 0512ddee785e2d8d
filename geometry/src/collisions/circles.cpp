#include "collisions/circles.hpp"

// Everything here works on four circles, or four pairs, at a time and takes no branch on them.

namespace afterglow::geometry {
namespace {

struct Vectors {
    Lanes x;
    Lanes y;

    Vectors operator+(const Vectors& other) const { return {x + other.x, y + other.y}; }
    Vectors operator-(const Vectors& other) const { return {x - other.x, y - other.y}; }
    Vectors operator*(Lanes factor) const { return {x * factor, y * factor}; }
    Lanes dot(const Vectors& other) const { return x * other.x + y * other.y; }
};

Vectors choose(LaneMask mask, const Vectors& chosen, const Vectors& otherwise) {
    return {mask ? chosen.x : otherwise.x, mask ? chosen.y : otherwise.y};
}

LaneMask lanes_in_range(const Vectors& points) {
    return (magnitude(points.x) <= max_coordinate) & (magnitude(points.y) <= max_coordinate);
}

struct Circles {
    Vectors from;
    Vectors to;
    Lanes radius;
};

/// `read` gives the four values of a column.
template <typename Read>
[[gnu::always_inline]] inline Circles read_circles(const Items& items, const Read& read) {
    const Vectors to{read(items.position[0]), read(items.position[1])};
    const Vectors start{read(items.start[0]), read(items.start[1])};
    return {choose(lanes_in_range(start), start, to), to, read(items.radius)};
}

[[gnu::always_inline]] inline Circles gather_circles(const Items& items,
                                                     const std::array<Slot, 4>& slots) {
    return read_circles(
        items,
        [&](const Column& column) {
            return Lanes{column[slots[0]], column[slots[1]], column[slots[2]], column[slots[3]]};
        });
}

/// Four pairs, with b as seen from a.
struct Meetings {
    Vectors start;
    Vectors end;
    Lanes reach;
    LaneMask touched_at_start;
    LaneMask touch_at_end;
    Lanes time; ///< Negative where they did not meet.

    Meetings(const Circles& a, const Circles& b)
        : start(b.from - a.from), end(b.to - a.to), reach(a.radius + b.radius),
          touched_at_start(start.dot(start) <= reach * reach),
          touch_at_end(end.dot(end) <= reach * reach) {
        const Vectors step = end - start;
        const Lanes length = square_root(step.dot(step));
        const Vectors heading = step * (1 / length);
        // Lengths along and across the path keep their precision for a thin, distant target.
        const Lanes ahead = -start.dot(heading);
        const Lanes aside = start.x * heading.y - start.y * heading.x;
        const Lanes half_chord_squared = reach * reach - aside * aside;
        const Lanes entry = (ahead - square_root(greater(half_chord_squared, Lanes{}))) / length;
        // Two that began the tick touching and only drew apart have nothing new to report.
        const LaneMask crossed =
            (length > 0) & (ahead >= 0) & (ahead <= length) & (half_chord_squared >= 0);
        time = touched_at_start ? Lanes{} : lesser(greater(entry, Lanes{}), all_lanes(1));
        time = (touch_at_end | crossed) ? time : all_lanes(-1);
    }
};

/// The indexes from `first` on, with the last repeated past the end of a list.
std::array<std::size_t, 4> four_from(std::size_t first, std::size_t size) {
    return {first, std::min(first + 1, size - 1), std::min(first + 2, size - 1),
            std::min(first + 3, size - 1)};
}

} // namespace

bool measure_circles(const Items& items, Slot first, std::span<Octet<2>> boxes) {
    const Items columns = items; // A copy, which the stores below cannot be taken to change.
    LaneMask travelled{};
    for (Slot offset = 0; offset < boxes.size() * 8; offset += 4) {
        const Slot slot = first + offset;
        const auto [from, to, radius] = read_circles(
            columns, [slot](const Column& column) { return load_lanes(column.from(slot)); });
        const LaneMask shaped = (load_lanes<WholeLanes>(columns.statuses + slot) < 0) &
                                lanes_in_range(to) & (radius >= 0) & (radius <= max_coordinate);
        travelled |= shaped & ((from.x != to.x) | (from.y != to.y));
        const Lanes far = all_lanes(infinity);
        Octet<2>& octet = boxes[offset / 8];
        store_lanes(&octet.low[0][offset % 8], shaped ? lesser(from.x, to.x) - radius : far);
        store_lanes(&octet.low[1][offset % 8], shaped ? lesser(from.y, to.y) - radius : far);
        store_lanes(&octet.high[0][offset % 8], shaped ? greater(from.x, to.x) + radius : -far);
        store_lanes(&octet.high[1][offset % 8], shaped ? greater(from.y, to.y) + radius : -far);
    }
    return lane_bits(travelled) != 0;
}

std::int64_t CircleTest::times(std::span<const std::array<Slot, 2>> pairs, float* times) const {
    for (std::size_t first = 0; first < pairs.size(); first += 4) {
        const auto [p, q, r, s] = four_from(first, pairs.size());
        const Circles a = gather_circles(a_, {pairs[p][0], pairs[q][0], pairs[r][0], pairs[s][0]});
        const Circles b = gather_circles(b_, {pairs[p][1], pairs[q][1], pairs[r][1], pairs[s][1]});
        store_lanes(times + first, Meetings(a, b).time);
    }
    return static_cast<std::int64_t>(pairs.size()) * 6;
}

void CircleTest::describe(std::span<Hit> hits) const {
    for (std::size_t first = 0; first < hits.size(); first += 4) {
        const auto [p, q, r, s] = four_from(first, hits.size());
        const Circles a = gather_circles(a_, {hits[p].a, hits[q].a, hits[r].a, hits[s].a});
        const Circles b = gather_circles(b_, {hits[p].b, hits[q].b, hits[r].b, hits[s].b});
        const Meetings met(a, b);

        // A fast item may be past the other's centre by now, so it is judged where it struck.
        const LaneMask as_now =
            met.touch_at_end & (met.touched_at_start | (met.start.dot(met.end) > 0));
        const Vectors apart = choose(as_now, met.end, met.start + (met.end - met.start) * met.time);
        const Lanes distance = square_root(apart.dot(apart));
        const Vectors normal =
            choose(distance > 0, {apart.x / distance, apart.y / distance}, {all_lanes(1), Lanes{}});
        const Lanes depth = greater(met.reach - (as_now ? distance : met.end.dot(normal)), Lanes{});
        const Vectors centre = choose(as_now, a.to, a.from + (a.to - a.from) * met.time);
        const Vectors point = centre + apart * (met.reach > 0 ? a.radius / met.reach : Lanes{});

        for (std::size_t lane = 0; lane < 4 && first + lane < hits.size(); ++lane) {
            Hit& hit = hits[first + lane];
            hit.normal = {normal.x[lane], normal.y[lane], 0};
            hit.depth = depth[lane];
            hit.time = met.time[lane];
            hit.point = {point.x[lane], point.y[lane], 0};
        }
    }
}

} // namespace afterglow::geometry
