#include "afterglow/platform/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <ctime>
#include <system_error>
#include <utility>

namespace afterglow::platform {
namespace {

// A signal handler can reach nothing but a global.
std::atomic<bool> stop_flag{false};

void request_stop(int /*signal*/) {
    stop_flag = true;
}

} // namespace

std::int64_t local_seconds() {
    const std::time_t now = std::time(nullptr);
    std::tm local{};
    tzset();
    localtime_r(&now, &local);
    return now + local.tm_gmtoff;
}

void catch_signals() {
    struct sigaction action {};
    action.sa_handler = request_stop;
    action.sa_flags = SA_RESETHAND | SA_RESTART;
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
        struct sigaction inherited {};
        sigaction(signal, nullptr, &inherited);
        if (inherited.sa_handler != SIG_IGN)
            sigaction(signal, &action, nullptr);
    }
    // The parent may have had SIGCHLD ignored, and then no child's exit status can be had.
    std::signal(SIGCHLD, SIG_DFL);
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
}

bool stop_requested() {
    return stop_flag;
}

bool error_stream_is_terminal() {
    return isatty(STDERR_FILENO) == 1;
}

ChildProgram::ChildProgram(std::vector<std::string> arguments,
                           const std::filesystem::path& output) {
    std::array<int, 2> pipe_ends{};
    if (pipe2(pipe_ends.data(), O_CLOEXEC) != 0)
        throw std::system_error(errno, std::generic_category());
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, pipe_ends[0], STDIN_FILENO);
    if (!output.empty())
        posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, output.c_str(),
                                         O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    // In a process group of its own it outlives Ctrl+C, and can finish what it was given.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    std::vector<char*> words;
    words.reserve(arguments.size() + 1);
    for (std::string& argument : arguments)
        words.push_back(argument.data());
    words.push_back(nullptr);

    const int failure =
        posix_spawnp(&process_, words[0], &actions, &attributes, words.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    close(pipe_ends[0]);
    input_ = pipe_ends[1];
    if (failure != 0) {
        close(input_);
        throw std::system_error(failure, std::generic_category());
    }
}

ChildProgram::~ChildProgram() {
    if (input_ >= 0)
        finish();
}

bool ChildProgram::write(std::span<const std::uint8_t> bytes) const {
    while (!bytes.empty()) {
        const ssize_t written = ::write(input_, bytes.data(), bytes.size());
        if (written < 0)
            return false;
        bytes = bytes.subspan(static_cast<std::size_t>(written));
    }
    return true;
}

bool ChildProgram::finish() {
    close(std::exchange(input_, -1));
    int status = 0;
    return waitpid(process_, &status, 0) == process_ && status == 0;
}

} // namespace afterglow::platform
