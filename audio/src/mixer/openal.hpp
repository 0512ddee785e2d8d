// Owners for the handles of OpenAL: a device with its context, and a source fed with samples.
#pragma once

#include <AL/al.h>
#include <AL/alc.h>
#include <AL/alext.h>

#include <cstdint>
#include <deque>
#include <memory>
#include <span>
#include <vector>

namespace afterglow::audio {

class Context {
public:
    /// Mixes to memory, in stereo floats through OpenAL's limiter. Throws an Error if it cannot.
    static std::unique_ptr<Context> open_loopback(int sources);
    /// The system's default device, or null.
    static std::unique_ptr<Context> open_device();

    /// While one lives, this thread's calls to OpenAL go to the context.
    class Use {
    public:
        explicit Use(const Context& context);
        ~Use();
        Use(const Use&) = delete;
        Use& operator=(const Use&) = delete;

    private:
        PFNALCSETTHREADCONTEXTPROC select_;
    };

    int integer(ALCenum what) const;
    /// For a loopback context.
    void render(std::span<float> samples) const;

private:
    static std::unique_ptr<Context> create(ALCdevice* device, const ALCint* attributes);

    std::unique_ptr<ALCdevice, ALCboolean (*)(ALCdevice*)> device_{nullptr, alcCloseDevice};
    std::unique_ptr<ALCcontext, void (*)(ALCcontext*)> context_{nullptr, alcDestroyContext};
    PFNALCSETTHREADCONTEXTPROC select_ = nullptr;
    LPALCRENDERSAMPLESSOFT render_ = nullptr;
};

/// Plays pieces of sound one after another with no seam. Its context must be in use for every
/// call, the destructor included.
class Source {
public:
    Source(int channels, int rate);
    ~Source();
    Source(const Source&) = delete;
    Source& operator=(const Source&) = delete;

    ALuint name() const { return source_; }
    /// Frames that are queued and not yet played.
    std::int64_t frames_ahead();
    void queue(std::span<const float> samples);
    /// Starts it, unless it is playing.
    void play();

private:
    struct Piece {
        ALuint buffer;
        std::int64_t frames;
    };

    ALuint source_ = 0;
    int channels_;
    int rate_;
    std::deque<Piece> queued_;
    std::int64_t queued_frames_ = 0;
    std::vector<ALuint> spare_;
};

} // namespace afterglow::audio
