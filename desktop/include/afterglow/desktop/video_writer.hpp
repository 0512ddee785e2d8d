// Writes a run as a GIF, or as an MP4 with sound, through ffmpeg.
#pragma once

#include "afterglow/platform/files.hpp"
#include "afterglow/platform/process.hpp"
#include "afterglow/render/renderer.hpp"

namespace afterglow::desktop {

/// Every member throws an Error if ffmpeg is missing or fails.
class VideoWriter {
public:
    /// Each picture will have `size`, and last one tick at `rate`.
    VideoWriter(std::filesystem::path file, render::Size size, float rate);

    /// Where the run's sound is to be written before `finish`. Empty for a GIF.
    std::filesystem::path sound_file() const;
    render::Size size() const { return size_; }

    void add(const render::Picture& picture);
    void finish();

private:
    std::filesystem::path file_;
    render::Size size_;
    bool is_gif_;
    bool is_empty_ = true;
    platform::TemporaryFolder scratch_;
    std::unique_ptr<platform::ChildProgram> encoder_;
};

} // namespace afterglow::desktop
