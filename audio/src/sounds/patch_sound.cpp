#include "sounds/kinds.hpp"
#include "sounds/tone.hpp"

#include <algorithm>
#include <limits>

namespace afterglow::audio {
namespace {

class PatchStream final : public Stream {
public:
    explicit PatchStream(const Patch& patch)
        : tone_(patch, patch.freq, patch.loop ? std::numeric_limits<double>::infinity() : 0) {}

    std::size_t read(std::int64_t first, std::span<float> samples) override {
        const auto count = static_cast<std::size_t>(std::clamp(
            tone_.length() - static_cast<double>(first), 0.0, static_cast<double>(samples.size())));
        tone_.render(first, samples.first(count));
        return count;
    }

    void release(std::int64_t frame) override { tone_.release(frame); }

private:
    Tone tone_;
};

class PatchSound final : public Sound {
public:
    explicit PatchSound(Description source) : Sound(std::move(source)) {
        traits_ = {.seconds = Tone(patch(), patch().freq, 0).length() / output_rate,
                   .loops = patch().loop,
                   .music = description().music.value_or(false)};
    }

    std::unique_ptr<Stream> open() const override { return std::make_unique<PatchStream>(patch()); }

private:
    const Patch& patch() const { return std::get<Patch>(description().source); }
};

} // namespace

std::shared_ptr<const Sound> make_patch_sound(Description description) {
    return std::make_shared<PatchSound>(std::move(description));
}

} // namespace afterglow::audio
