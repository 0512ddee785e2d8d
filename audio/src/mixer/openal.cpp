#include "mixer/openal.hpp"

#include "afterglow/audio/sound.hpp"
#include "afterglow/platform/drivers.hpp"

#include <array>

namespace afterglow::audio {
namespace {

template <typename Function>
Function extension(const char* name) {
    return reinterpret_cast<Function>(alcGetProcAddress(nullptr, name));
}

} // namespace

std::unique_ptr<Context> Context::create(ALCdevice* device, const ALCint* attributes) {
    if (device == nullptr)
        return nullptr;
    auto result = std::make_unique<Context>();
    result->device_.reset(device);
    result->context_.reset(alcCreateContext(device, attributes));
    result->select_ = extension<PFNALCSETTHREADCONTEXTPROC>("alcSetThreadContext");
    result->render_ = extension<LPALCRENDERSAMPLESSOFT>("alcRenderSamplesSOFT");
    return result->context_ ? std::move(result) : nullptr;
}

std::unique_ptr<Context> Context::open_loopback(int sources) {
    platform::silence_sound_drivers();
    const auto open = extension<LPALCLOOPBACKOPENDEVICESOFT>("alcLoopbackOpenDeviceSOFT");
    const auto attributes = std::to_array<std::array<ALCint, 2>>({
        {ALC_FREQUENCY, output_rate},
        {ALC_FORMAT_CHANNELS_SOFT, ALC_STEREO_SOFT},
        {ALC_FORMAT_TYPE_SOFT, ALC_FLOAT_SOFT},
        {ALC_HRTF_SOFT, ALC_FALSE},
        {ALC_OUTPUT_LIMITER_SOFT, ALC_TRUE},
        {ALC_MONO_SOURCES, sources},
        {ALC_MAX_AUXILIARY_SENDS, 0},
        {0, 0},
    });
    auto context = create(open != nullptr ? open(nullptr) : nullptr, attributes[0].data());
    if (!context)
        throw Error("OpenAL cannot mix sound to memory",
                    "Afterglow needs OpenAL Soft 1.19 or later");
    return context;
}

std::unique_ptr<Context> Context::open_device() {
    const auto attributes = std::to_array<std::array<ALCint, 2>>({
        {ALC_FREQUENCY, output_rate},
        {ALC_HRTF_SOFT, ALC_FALSE},
        {ALC_OUTPUT_LIMITER_SOFT, ALC_FALSE},
        {0, 0},
    });
    return create(alcOpenDevice(nullptr), attributes[0].data());
}

Context::Use::Use(const Context& context) : select_(context.select_) {
    select_(context.context_.get());
}

Context::Use::~Use() {
    select_(nullptr);
}

int Context::integer(ALCenum what) const {
    ALCint value = 0;
    alcGetIntegerv(device_.get(), what, 1, &value);
    return value;
}

void Context::render(std::span<float> samples) const {
    render_(device_.get(), samples.data(), static_cast<ALCsizei>(samples.size() / 2));
}

Source::Source(int channels, int rate) : channels_(channels), rate_(rate) {
    alGenSources(1, &source_);
}

Source::~Source() {
    alDeleteSources(1, &source_);
    for (const Piece& piece : queued_)
        alDeleteBuffers(1, &piece.buffer);
    alDeleteBuffers(static_cast<ALsizei>(spare_.size()), spare_.data());
}

std::int64_t Source::frames_ahead() {
    ALint played = 0;
    alGetSourcei(source_, AL_BUFFERS_PROCESSED, &played);
    for (; played > 0; --played) {
        alSourceUnqueueBuffers(source_, 1, &spare_.emplace_back());
        queued_frames_ -= queued_.front().frames;
        queued_.pop_front();
    }
    ALint offset = 0;
    alGetSourcei(source_, AL_SAMPLE_OFFSET, &offset);
    return queued_frames_ - offset;
}

void Source::queue(std::span<const float> samples) {
    if (spare_.empty())
        alGenBuffers(1, &spare_.emplace_back());
    const Piece piece{spare_.back(), static_cast<std::int64_t>(samples.size()) / channels_};
    spare_.pop_back();
    alBufferData(piece.buffer, channels_ == 1 ? AL_FORMAT_MONO_FLOAT32 : AL_FORMAT_STEREO_FLOAT32,
                 samples.data(), static_cast<ALsizei>(samples.size_bytes()), rate_);
    alSourceQueueBuffers(source_, 1, &piece.buffer);
    queued_.push_back(piece);
    queued_frames_ += piece.frames;
}

void Source::play() {
    ALint state = 0;
    alGetSourcei(source_, AL_SOURCE_STATE, &state);
    if (state != AL_PLAYING)
        alSourcePlay(source_);
}

} // namespace afterglow::audio
