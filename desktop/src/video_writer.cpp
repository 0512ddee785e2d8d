#include "afterglow/desktop/video_writer.hpp"

#include "afterglow/core/diagnostics.hpp"
#include "afterglow/core/game_files.hpp"

#include <fmt/core.h>

namespace afterglow::desktop {
namespace {

using Words = std::vector<std::string>;

/// With its protocol spelled out, no name is taken for an option or an address.
std::string as_file(const std::filesystem::path& path) {
    return "file:" + path.string();
}

std::unique_ptr<platform::ChildProgram> start_ffmpeg(std::initializer_list<Words> parts) {
    Words words = {"ffmpeg", "-nostdin", "-loglevel", "error", "-y"};
    for (const Words& part : parts)
        words.insert(words.end(), part.begin(), part.end());
    try {
        return std::make_unique<platform::ChildProgram>(std::move(words));
    } catch (const std::system_error& failure) {
        throw Error(fmt::format("a video needs ffmpeg, which cannot start: {}", failure.what()),
                    "install it: `sudo apt install ffmpeg` on Debian and Ubuntu");
    }
}

Error ffmpeg_failure(const std::filesystem::path& file) {
    return Error(fmt::format("ffmpeg could not write `{}`", file.string()), "its message is above");
}

} // namespace

VideoWriter::VideoWriter(std::filesystem::path file, render::Size size, float rate)
    : file_(std::move(file)), size_(size), is_gif_(lower_extension(file_.string()) == ".gif") {
    const Words input = {"-f",
                         "rawvideo",
                         "-pixel_format",
                         "rgba",
                         "-video_size",
                         fmt::format("{}x{}", size.width, size.height),
                         "-framerate",
                         fmt::format("{}", rate),
                         "-i",
                         "pipe:0"};
    // A GIF counts in hundredths of a second, and browsers slow down any delay under two of them.
    // Its palette needs every picture first, so they wait in a lossless file and not in memory.
    const Words lossless = {"-vf", rate > 50 ? "fps=50" : "null", "-c:v", "ffv1"};
    // Many players take only 4:2:0, which needs an even size, so an odd side repeats its last
    // pixel.
    const std::string filters = fmt::format("pad=iw+{0}:ih+{1},fillborders=right={0}:bottom={1}:"
                                            "mode=smear,scale=out_color_matrix=bt709",
                                            size.width % 2, size.height % 2);
    const Words h264 = {"-vf",  filters,   "-colorspace", "bt709",    "-pix_fmt", "yuv420p",
                        "-c:v", "libx264", "-preset",     "veryfast", "-crf",     "18"};
    encoder_ = start_ffmpeg(
        {input, is_gif_ ? lossless : h264, {"-f", "mov", as_file(scratch_.path() / "pictures")}});
}

std::filesystem::path VideoWriter::sound_file() const {
    return is_gif_ ? std::filesystem::path() : scratch_.path() / "sound.wav";
}

void VideoWriter::add(const render::Picture& picture) {
    is_empty_ = false;
    if (!encoder_->write(picture.pixels))
        throw ffmpeg_failure(file_);
}

void VideoWriter::finish() {
    if (is_empty_)
        throw Error(fmt::format("the run had no tick to put in `{}`", file_.string()));
    const auto complete = [&](const std::unique_ptr<platform::ChildProgram>& ffmpeg) {
        if (!ffmpeg->finish())
            throw ffmpeg_failure(file_);
    };
    complete(encoder_);
    const Words pictures = {"-i", as_file(scratch_.path() / "pictures")};
    if (is_gif_) {
        const std::string palette = as_file(scratch_.path() / "palette.nut");
        complete(start_ffmpeg({pictures, {"-vf", "palettegen", "-c:v", "png", palette}}));
        complete(start_ffmpeg(
            {pictures,
             {"-i", palette, "-lavfi", "paletteuse=dither=bayer:bayer_scale=4:diff_mode=rectangle",
              "-f", "gif", as_file(file_)}}));
    } else {
        complete(start_ffmpeg({pictures,
                               {"-i", as_file(sound_file()), "-c:v", "copy", "-c:a", "aac", "-b:a",
                                "192k", "-movflags", "+faststart", "-f", "mp4", as_file(file_)}}));
    }
}

} // namespace afterglow::desktop
