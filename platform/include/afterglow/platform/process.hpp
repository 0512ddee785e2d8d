// This process and its surroundings: the clock, signals, the terminal and other programs.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace afterglow::platform {

/// What the user's clock shows, as seconds since such a clock showed the start of 1970. The number
/// thus stands for the same date and time of day in every time zone.
std::int64_t local_seconds();

/// From now on Ctrl+C asks the run to stop, and a second one ends it at once; a closed pipe or a
/// file over quota is a failed write. A signal to stop that the parent ignored stays ignored.
void catch_signals();
bool stop_requested();

bool error_stream_is_terminal();

/// Another program, found on PATH and started with no shell between. All that it prints goes to
/// the file `output`, or to our standard error if none is given.
class ChildProgram {
public:
    /// Throws std::system_error if it cannot start.
    explicit ChildProgram(std::vector<std::string> arguments,
                          const std::filesystem::path& output = {});
    ~ChildProgram();
    ChildProgram(const ChildProgram&) = delete;
    ChildProgram& operator=(const ChildProgram&) = delete;

    /// Writes to its standard input. Returns false if it has stopped reading.
    bool write(std::span<const std::uint8_t> bytes) const;
    /// Ends its input and waits. Returns whether it succeeded.
    bool finish();

private:
    int process_ = 0;
    int input_ = -1;
};

} // namespace afterglow::platform
