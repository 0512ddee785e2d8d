#include "afterglow/platform/drivers.hpp"

#include <dlfcn.h>

#include <cstdlib>

namespace afterglow::platform {
namespace {

void ignore_alsa_message(const char*, int, const char*, int, const char*, ...) {}

} // namespace

void skip_dead_keys() {
    setenv("XCOMPOSEFILE", "/dev/null", 0);
}

void silence_sound_drivers() {
    if (std::getenv("ALSOFT_LOGLEVEL") != nullptr)
        return;
    setenv("ALSOFT_LOGLEVEL", "0", 0);
    // OpenAL loads ALSA by this name too, where it is installed. It must stay loaded.
    if (void* alsa = dlopen("libasound.so.2", RTLD_LAZY)) {
        using SetHandler = int (*)(decltype(&ignore_alsa_message));
        reinterpret_cast<SetHandler>(dlsym(alsa, "snd_lib_error_set_handler"))(ignore_alsa_message);
    }
}

} // namespace afterglow::platform
