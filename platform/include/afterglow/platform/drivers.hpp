// What the system's drivers must be told before they start.
#pragma once

namespace afterglow::platform {

/// Spares X11 the reading of its table of dead keys, which is a tenth of the time to start. Games
/// read keys and never characters. Call it while there is no other thread.
void skip_dead_keys();

/// Stops OpenAL and ALSA from printing a screenful each time they look for a device and find none.
/// Call it before OpenAL is first used. Setting ALSOFT_LOGLEVEL leaves their messages on.
void silence_sound_drivers();

} // namespace afterglow::platform
