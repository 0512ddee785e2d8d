#include "files/isolation.hpp"

#include "afterglow/core/diagnostics.hpp"

#include <fmt/core.h>

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <fstream>

namespace afterglow::geometry {
namespace {

enum class Kind : std::uint64_t { question, answer, result, failure };

struct Message {
    Kind kind;
    std::string text;
};

/// One end of a pair of sockets.
class Channel {
public:
    explicit Channel(int socket) : socket_(socket) {}
    ~Channel() { close(); }
    Channel(const Channel&) = delete;
    Channel& operator=(const Channel&) = delete;

    void close() {
        if (socket_ >= 0)
            ::close(socket_);
        socket_ = -1;
    }

    /// A failure shows at the next `receive`.
    void send(Kind kind, std::string_view text) const {
        const Heading heading{kind, text.size()};
        const auto put = [&](const char* bytes, std::size_t size) {
            return ::send(socket_, bytes, size, MSG_NOSIGNAL);
        };
        if (transfer(reinterpret_cast<const char*>(&heading), sizeof heading, put))
            transfer(text.data(), text.size(), put);
    }

    std::optional<Message> receive() const {
        const auto get = [&](char* bytes, std::size_t size) { return read(socket_, bytes, size); };
        Heading heading{};
        if (!transfer(reinterpret_cast<char*>(&heading), sizeof heading, get) ||
            heading.size > max_job_bytes)
            return std::nullopt;
        Message message{heading.kind, std::string(heading.size, '\0')};
        if (!transfer(message.text.data(), heading.size, get))
            return std::nullopt;
        return message;
    }

private:
    struct Heading {
        Kind kind;
        std::uint64_t size;
    };

    template <typename Byte, typename Move>
    static bool transfer(Byte* bytes, std::size_t size, const Move& move) {
        while (size > 0) {
            const ssize_t moved = move(bytes, size);
            if (moved < 0 && errno == EINTR)
                continue;
            if (moved <= 0)
                return false;
            bytes += moved;
            size -= static_cast<std::size_t>(moved);
        }
        return true;
    }

    int socket_;
};

struct ChildProcess {
    pid_t id;

    explicit ChildProcess(pid_t child) : id(child) {}
    ~ChildProcess() {
        kill(id, SIGKILL);
        while (waitpid(id, nullptr, 0) < 0 && errno == EINTR) {
        }
    }
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;
};

void limit_this_process(std::chrono::seconds time_limit) {
    for (const int fatal : {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL, SIGALRM})
        std::signal(fatal, SIG_DFL);
    dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
    alarm(static_cast<unsigned>(time_limit.count()));
    const rlimit no_core{0, 0};
    setrlimit(RLIMIT_CORE, &no_core);
    rlim_t pages = 0;
    if (std::ifstream("/proc/self/statm") >> pages) {
        const rlim_t bytes = pages * static_cast<rlim_t>(sysconf(_SC_PAGESIZE)) + max_job_bytes;
        const rlimit memory{bytes, bytes};
        setrlimit(RLIMIT_AS, &memory);
    }
}

[[noreturn]] void serve(const Channel& parent, const std::function<std::string(const Ask&)>& job) {
    try {
        parent.send(Kind::result, job([&](std::string_view question) {
                        parent.send(Kind::question, question);
                        std::optional<Message> reply = parent.receive();
                        if (!reply)
                            _exit(1);
                        return std::move(reply->text);
                    }));
    } catch (const Error& error) {
        parent.send(Kind::failure, error.diagnostic().message);
    } catch (...) {
        _exit(1);
    }
    _exit(0);
}

Error process_error() {
    return Error(fmt::format("cannot start a process to read it: {}", std::strerror(errno)));
}

} // namespace

std::optional<std::string> run_isolated(const std::function<std::string(const Ask&)>& job,
                                        const Ask& answer, std::chrono::seconds time_limit) {
    std::array<int, 2> sockets{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets.data()) != 0)
        throw process_error();
    Channel to_child(sockets[0]);
    Channel to_parent(sockets[1]);
    const pid_t id = fork();
    if (id < 0)
        throw process_error();
    if (id == 0) {
        to_child.close();
        limit_this_process(time_limit);
        serve(to_parent, job);
    }
    const ChildProcess child(id);
    to_parent.close();
    while (std::optional<Message> message = to_child.receive()) {
        if (message->kind == Kind::result)
            return std::move(message->text);
        if (message->kind == Kind::failure)
            throw Error(message->text);
        to_child.send(Kind::answer, answer(message->text));
    }
    return std::nullopt;
}

} // namespace afterglow::geometry
