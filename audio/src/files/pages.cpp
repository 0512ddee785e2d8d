#include "files/pages.hpp"

#include <algorithm>

namespace afterglow::audio {
namespace {

constexpr std::int64_t max_samples_kept = 500'000;
constexpr std::int64_t max_samples_shared = 2'000'000;

} // namespace

Pages::Pages(SoundFile file) : facts_(file.facts()) {
    if (is_streamed()) {
        original_ = std::move(file);
        return;
    }
    for (std::int64_t number = 0; number * page_frames < facts_.frames; ++number)
        kept_[number] = decode(file, number);
}

bool Pages::is_streamed() const {
    return facts_.frames * facts_.channels > max_samples_kept;
}

std::size_t Pages::bytes() const {
    return is_streamed() ? 0 : facts_.frames * facts_.channels * sizeof(float);
}

Pages::Page Pages::decode(SoundFile& file, std::int64_t number) const {
    const std::int64_t first = number * page_frames;
    std::vector<float> samples(std::min(page_frames, facts_.frames - first) * facts_.channels);
    file.read(first, samples);
    return std::make_shared<const std::vector<float>>(std::move(samples));
}

PageReader::PageReader(const Pages& pages) : pages_(pages) {
    const std::scoped_lock lock(pages_.mutex_);
    ++pages_.readers_;
}

PageReader::~PageReader() {
    const std::scoped_lock lock(pages_.mutex_);
    if (--pages_.readers_ == 0 && pages_.is_streamed())
        pages_.kept_.clear();
}

std::span<const float> PageReader::page(std::int64_t number) {
    auto& [held_number, held] = held_[number % 2];
    if (!held || held_number != number) {
        held = fetch(number);
        held_number = number;
    }
    return *held;
}

Pages::Page PageReader::fetch(std::int64_t number) {
    const std::scoped_lock lock(pages_.mutex_);
    if (const auto kept = pages_.kept_.find(number); kept != pages_.kept_.end())
        return kept->second;
    if (!file_)
        file_ = pages_.original_.value().open_again();
    Pages::Page page = pages_.decode(*file_, number);
    const std::int64_t shared = std::ssize(pages_.kept_) * page_frames * pages_.facts_.channels;
    if (pages_.readers_ > 1 && shared < max_samples_shared)
        pages_.kept_[number] = page;
    return page;
}

} // namespace afterglow::audio
