// Stands in for libsndio in a shipped game, and has no devices.
//
// Debian's OpenAL loads PulseAudio, ALSA and the other sound systems when it needs them, but is
// linked to sndio, OpenBSD's, and so cannot start without it. It tries sndio only after the others.
// The real library is linked to ALSA in turn, and shipping the two would take 1.3 MB.

extern "C" {

void* sio_open(const char* /*name*/, unsigned /*mode*/, int /*nonblocking*/) {
    return nullptr;
}

// The loader wants these too. With no device open, nothing calls them.
void sio_close() {}
void sio_initpar() {}
void sio_setpar() {}
void sio_getpar() {}
void sio_start() {}
void sio_stop() {}
void sio_read() {}
void sio_write() {}
void sio_nfds() {}
void sio_pollfd() {}
void sio_revents() {}

} // extern "C"
