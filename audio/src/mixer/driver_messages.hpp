// The audio library's one call to the operating system.
#pragma once

namespace afterglow::audio {

/// Stops OpenAL and ALSA from printing a screenful each time they look for a device and find none.
/// Call it before OpenAL is first used. Setting ALSOFT_LOGLEVEL leaves their messages on.
void silence_driver_messages();

} // namespace afterglow::audio
