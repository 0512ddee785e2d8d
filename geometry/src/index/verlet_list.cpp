#include "index/verlet_list.hpp"

#include <algorithm>

namespace afterglow::geometry {
namespace {

constexpr float margin_share = 0.4F; ///< Of a box's size, on each side.
constexpr unsigned fewest_worthwhile_uses = 4;
constexpr unsigned pause_after_failure = 100;
constexpr std::size_t most_pairs_per_item = 8;
constexpr std::size_t most_octets = 25'000;

struct TooManyPairs {};

} // namespace

template <int Axes>
bool VerletList<Axes>::is_still_complete(std::span<const Octet<Axes>> boxes) const {
    if (boxes.size() != margins_.size())
        return false;
    LaneMask escaped{};
    for (std::size_t octet = 0; octet < boxes.size(); ++octet) {
#pragma GCC unroll 6
        for (int part = 0; part < Axes * 2; ++part) {
            const auto lanes = [part](const auto& rows) {
                return load_lanes(&rows[part / 2][part % 2 * 4]);
            };
            escaped |= (lanes(boxes[octet].low) < lanes(margins_[octet].low)) |
                       (lanes(boxes[octet].high) > lanes(margins_[octet].high));
        }
    }
    return lane_bits(escaped) == 0;
}

template <int Axes>
bool VerletList<Axes>::rebuild(std::span<const Octet<Axes>> boxes) {
    margins_.assign(boxes.begin(), boxes.end());
    for (Octet<Axes>& octet : margins_) {
        for (int axis = 0; axis < Axes; ++axis) {
            for (int lane = 0; lane < 8; ++lane) {
                const float size = std::max(0.0F, octet.high[axis][lane] - octet.low[axis][lane]);
                octet.low[axis][lane] -= size * margin_share;
                octet.high[axis][lane] += size * margin_share;
            }
        }
    }
    const std::span<const std::uint32_t> order = order_.sort(margins_);
    tree_.resize(order.size());
    gather_boxes<Axes>(margins_, order, tree_.leaves());
    std::ranges::copy(order, tree_.slots().begin());
    tree_.build_levels();

    pairs_.count = 0;
    try {
        tree_.search_pairs([this](std::span<const Overlap> overlaps) {
            if (pairs_.count > tree_.size() * most_pairs_per_item)
                throw TooManyPairs();
            std::uint64_t* key = pairs_.room_for(pairs_.count + overlaps.size()) + pairs_.count;
            for (const auto& [first, second] : overlaps)
                *key++ = std::uint64_t{std::min(first, second)} << 32 | std::max(first, second);
            pairs_.count += overlaps.size();
        });
    } catch (const TooManyPairs&) {
        return false;
    }
    pairs_.sort(false);
    return true;
}

template <int Axes>
bool VerletList<Axes>::search(std::span<const Octet<Axes>> boxes, const OverlapSink& sink) {
    if (pause_ > 0 || boxes.size() > most_octets) {
        if (pause_ > 0)
            --pause_;
        return false;
    }
    if (!is_still_complete(boxes)) {
        if ((!margins_.empty() && uses_ < fewest_worthwhile_uses) || !rebuild(boxes)) {
            margins_.clear();
            pause_ = pause_after_failure;
            return false;
        }
        uses_ = 0;
    }
    ++uses_;

    constexpr std::size_t batch = 512;
    std::array<Overlap, batch> overlaps;
    for (std::size_t first = 0; first < pairs_.count; first += batch) {
        std::size_t count = 0;
        for (const std::uint64_t key :
             pairs_.all().subspan(first, std::min(batch, pairs_.count - first))) {
            const Overlap pair{static_cast<Slot>(key >> 32), static_cast<Slot>(key)};
            const Box<Axes> a = boxes[pair.query / 8].box(pair.query % 8);
            const Box<Axes> b = boxes[pair.slot / 8].box(pair.slot % 8);
            unsigned touch = 1;
#pragma GCC unroll 3
            for (int axis = 0; axis < Axes; ++axis)
                touch &= std::max(a.low[axis], b.low[axis]) <= std::min(a.high[axis], b.high[axis])
                             ? 1
                             : 0;
            overlaps[count] = pair;
            count += touch;
        }
        sink({overlaps.data(), count});
    }
    return true;
}

template class VerletList<2>;
template class VerletList<3>;

} // namespace afterglow::geometry
