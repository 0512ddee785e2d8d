// The samples of a sound file, decoded a page at a time. A short file keeps all its pages. A long
// one is streamed: a reader holds only the pages that it is reading.
#pragma once

#include "files/sound_file.hpp"

#include <array>
#include <optional>
#include <vector>

namespace afterglow::audio {

inline constexpr std::int64_t page_frames = 8192;

/// Safe to read from several threads.
class Pages {
public:
    explicit Pages(SoundFile file);

    const FileFacts& facts() const { return facts_; }
    /// Of the samples that it always keeps.
    std::size_t bytes() const;

private:
    friend class PageReader;
    using Page = std::shared_ptr<const std::vector<float>>;

    bool is_streamed() const;
    Page decode(SoundFile& file, std::int64_t number) const;

    FileFacts facts_;
    std::optional<SoundFile> original_; ///< Each reader of a long file opens it again.

    mutable std::mutex mutex_;
    mutable std::map<std::int64_t, Page> kept_;
    mutable int readers_ = 0;
};

/// Reads the pages for one voice. While voices overlap they share what they decode, up to a
/// limit, so that those that follow the first cost next to nothing.
class PageReader {
public:
    /// `pages` must outlive it.
    explicit PageReader(const Pages& pages);
    ~PageReader();
    PageReader(const PageReader&) = delete;
    PageReader& operator=(const PageReader&) = delete;

    /// The interleaved frames from `number * page_frames` on, until the next call.
    std::span<const float> page(std::int64_t number);

private:
    Pages::Page fetch(std::int64_t number);

    const Pages& pages_;
    std::optional<SoundFile> file_; ///< Opened when first needed.
    /// Two, so that a short loop across the edge of a page is not decoded over and over.
    std::array<std::pair<std::int64_t, Pages::Page>, 2> held_;
};

} // namespace afterglow::audio
